-- The verdict on each poster and clip, by its content. One that cannot be read has only a note.
create table raw.visual_files (
    digest text primary key,
    model_version text not null,
    sentiment_score double precision check (sentiment_score between -1 and 1),
    aesthetic_score double precision check (aesthetic_score between 0 and 1),
    emotion text,
    concepts text[],
    concepts_chinese text[],
    faults text[],
    note text
);

-- A clip's keyframes, ranked as covers.
create table raw.visual_covers (
    digest text references raw.visual_files on delete cascade,
    rank bigint,
    offset_seconds double precision not null,
    sentiment_score double precision not null,
    aesthetic_score double precision not null,
    concepts text[] not null,
    faults text[] not null,
    primary key (digest, rank)
);

-- A file and a title, seen together. A title can be too long for an index, so its MD5 stands in.
create table raw.visual_fusions (
    digest text references raw.visual_files on delete cascade,
    title_hash uuid,
    text_model_version text not null,
    sentiment text not null,
    sentiment_score double precision not null,
    primary key (digest, title_hash)
);

-- The likeliest reactions to each file. Empty while there is too little to learn from.
create table raw.visual_reactions (
    digest text references raw.visual_files on delete cascade,
    rank bigint,
    reaction text not null,
    share double precision not null,
    lift double precision not null,
    primary key (digest, rank)
);

-- The concepts that most raise the odds of each reaction.
create table raw.visual_links (
    reaction text,
    concept text,
    odds_ratio double precision not null,
    primary key (reaction, concept)
);
