-- Models are searched for each text, which is kept only until the erasure is finished.
alter table app.erased_texts add column text text;

-- Whether a comment of theirs had been corrected, and so was a label to train on.
alter table app.erasures add column had_corrections boolean not null default false;

-- The backups that this home wrote or came from. An erasure leaves a note beside each.
create table app.backups (
    path text primary key
);
