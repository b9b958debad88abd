"""Saves a small home of invented data, as the Reelpulse that Python finds would leave it.

With a release's code on PYTHONPATH: python -P tests/old_home/make.py tests/old_home/VERSION
"""

import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
from datetime import date
from pathlib import Path

from bson import json_util

from crawlers.sample_site import QUICK_SETTINGS, SampleSite
from crawlers.sample_site.model import Creator, SampleComment, SampleDanmaku, SampleVideo
from reelpulse.services.programs import installed_bin
from storage.connections import owner_login
from storage.landing import LandingZone
from storage.settings import Settings

HASH_KEY = "an invented key, for an invented home"
MORNING = 1_740_790_800
FILES = {
    "night market.csv": "comment_id,user_id,text,posted_at\n"
    "90000001,8,看饿了,2025-03-01 20:00\n90000002,9,太贵了吧,2025-03-01 21:00\n",
    "garbled.csv": "text\n" + "".join(f"锟斤拷{number}\n" for number in range(10)),
}
VIDEO = SampleVideo(
    aid=170001,
    title="葱油面",
    creator=Creator(42, "试验厨房"),
    posted=MORNING,
    comments=[
        SampleComment(80000001, "拍得真好", user=7, posted=MORNING + 60, likes=3),
        SampleComment(80000002, "有点无聊", 8, MORNING + 90, root=80000001, parent=80000001),
    ],
    danmaku=[SampleDanmaku(70000001, "前方高能", 5000, user=7, posted=MORNING + 70)],
)


def reelpulse(*arguments, check=True, **options):
    command = [sys.executable, "-P", "-c", "from reelpulse.cli import main; main()", *arguments]
    subprocess.run(command, check=check, text=True, **options)


def use_it():
    for name, content in FILES.items():
        Path(name).write_text(content, encoding="utf-8")
    reelpulse("import", *FILES, "--platform=bilibili", "--video=night market")
    with SampleSite(date(2025, 3, 1), [VIDEO]) as site:
        reelpulse("watch", "add", f"{site.url}/video/{VIDEO.bvid}", "--site=bilibili", "--own")
        reelpulse("run", check=False)  # The garbled file is held.
    reelpulse("label", "comment", "90000002", "neutral")
    reelpulse(
        "sql", "create view sandbox.liked as select text from fct_comments where like_count>0"
    )
    reelpulse("members", "add-admin", "admin@example.com", input="quiet river 77\n")


def save(settings, folder):
    login = owner_login(settings)
    dump = subprocess.check_output(
        [
            installed_bin(settings, "postgresql", "18") / "pg_dump",
            *("--no-owner", "--no-privileges", "--no-comments", "--rows-per-insert=100"),
            *("--exclude-table=build.*", "--no-unlogged-table-data"),
            *("--exclude-table-data=app.auth_*", "--exclude-table-data=app.django_content_type"),
        ],
        env={f"PG{name.upper()}": value for name, value in login.items()},
        text=True,
    )
    statements = re.sub(r"(?m)^(--.*|\\.*|)\n", "", dump)
    (folder / "postgres.sql.gz").write_bytes(gzip.compress(statements.encode(), mtime=0))
    with LandingZone(settings) as zone, (folder / "mongodb.jsonl").open("w") as lines:
        for name in sorted(zone.database.list_collection_names()):
            for document in zone.database[name].find():
                print(json_util.dumps([name, document], ensure_ascii=False), file=lines)


if __name__ == "__main__":
    (folder := Path(sys.argv[1]).resolve()).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        chosen = {**QUICK_SETTINGS, "home": Path(scratch, "home")}
        os.environ |= {f"REELPULSE_{name.upper()}": str(value) for name, value in chosen.items()}
        for place in (folder, Settings().folder()):
            (place / "secrets.json").write_text(json.dumps({"hash_key": HASH_KEY}) + "\n")
        try:
            use_it()
            save(Settings(), folder)
        finally:
            reelpulse("down")
