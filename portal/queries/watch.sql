insert into app.watchlist (url, site, platform, kind, target_id, is_own)
values (%(url)s, %(site)s, %(platform)s, %(kind)s, %(target_id)s, %(is_own)s)
on conflict do nothing
returning url
