-- Tonight's comments whose category or platform has a sentiment model of its own.
create table raw.comment_models (
    platform text not null,
    comment_id text not null,
    model_version text not null,
    primary key (platform, comment_id)
);
