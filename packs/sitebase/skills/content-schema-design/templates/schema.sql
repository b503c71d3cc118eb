-- A starting model for articles, for PostgreSQL 13 or newer.

create table people (
  id bigint generated always as identity primary key,
  display_name text not null check (display_name <> '')
);

create table licenses (
  id text primary key -- An SPDX id, such as CC-BY-4.0.
);

create table images (
  id bigint generated always as identity primary key,
  storage_path text not null unique,
  alt_text text not null, -- Empty only for decoration.
  credit text not null check (credit <> ''),
  license_id text references licenses,
  source_url text,
  permission_note text check (permission_note <> ''),
  constraint grounds_for_use check (
    (license_id is not null and source_url is not null) or permission_note is not null
  )
);

create table articles (
  id bigint generated always as identity primary key,
  slug text not null unique check (slug ~ '^[a-z0-9]+(-[a-z0-9]+)*$'),
  author_id bigint not null references people,
  live_revision_id bigint,
  published_at timestamptz, -- In the future for a scheduled piece.
  withdrawn_at timestamptz,
  constraint live_has_a_date check ((live_revision_id is null) = (published_at is null))
);

create index articles_newest_first on articles (published_at desc, id desc) where withdrawn_at is null;

create table revisions (
  id bigint generated always as identity primary key,
  article_id bigint not null references articles,
  title text not null check (title <> ''),
  body text not null,
  lead_image_id bigint references images,
  saved_by bigint not null references people,
  saved_at timestamptz not null default now(),
  request_id uuid not null unique, -- Made by the editor's form, so that a retry saves nothing twice.
  preview_key uuid not null unique default gen_random_uuid(),
  unique (article_id, id)
);

create table approvals (
  article_id bigint not null,
  revision_id bigint not null,
  approved_by bigint not null references people,
  approved_at timestamptz not null default now(),
  their_words text not null check (their_words <> ''),
  primary key (article_id, revision_id),
  foreign key (article_id, revision_id) references revisions (article_id, id)
);

-- Only an approved revision of this very article can be live.
alter table articles add constraint live_is_approved
  foreign key (id, live_revision_id) references approvals (article_id, revision_id);

-- An approval would mean nothing if the words could change under it.
create function refuse_update() returns trigger language plpgsql as $$
begin
  raise exception 'a revision cannot be changed; save a new one';
end $$;

create trigger revisions_are_fixed before update on revisions
  for each row execute function refuse_update();

create table former_slugs (
  slug text primary key,
  article_id bigint not null references articles
);

create function keep_former_slug() returns trigger language plpgsql as $$
begin
  insert into former_slugs (slug, article_id) values (old.slug, old.id)
  on conflict (slug) do update set article_id = excluded.article_id;
  return null;
end $$;

create trigger slug_changed after update of slug on articles
  for each row when (old.slug <> new.slug) execute function keep_former_slug();

create view live_articles as
select a.id, a.slug, a.published_at, r.id as revision_id, r.title, r.body, p.display_name as author,
       i.storage_path as image_path, i.alt_text, i.credit, i.license_id, i.source_url
from articles a
join revisions r on r.id = a.live_revision_id
join people p on p.id = a.author_id
left join images i on i.id = r.lead_image_id
where a.published_at <= now() and a.withdrawn_at is null;
