// Every query of the site. `db` is a pg Pool. Callers check who may do what.

const PAGE_SIZE = 20;
const BEFORE_THE_FIRST = { position: 'infinity', id: 0 };

async function firstRow(db, sql, values) {
  return (await db.query(sql, values)).rows[0];
}

/** If the result's slug is not the one asked for, answer with a 301 to it. */
export function findLive(db, slug) {
  return firstRow(
    db,
    `select slug, revision_id, title, body, author, published_at, image_path, alt_text, credit, license_id, source_url
     from live_articles
     where slug = $1 or id = (select article_id from former_slugs where slug = $1)
     order by slug = $1 desc
     limit 1`,
    [slug],
  );
}

/** Newest first. Pass the last row of one page to get the next. */
export async function listLive(db, after = BEFORE_THE_FIRST) {
  const { rows } = await db.query(
    `select id, slug, title, author, published_at::text as position
     from live_articles
     where (published_at, id) < ($1::timestamptz, $2::bigint)
     order by published_at desc, id desc
     limit $3`,
    [after.position, after.id, PAGE_SIZE],
  );
  return rows;
}

/** Whoever has the key can read this one revision, for two weeks. */
export function findPreview(db, previewKey) {
  if (!/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(previewKey)) return Promise.resolve(undefined);
  return firstRow(
    db,
    `select r.id as revision_id, r.title, r.body, i.storage_path as image_path, i.alt_text, i.credit
     from revisions r
     left join images i on i.id = r.lead_image_id
     where r.preview_key = $1 and r.saved_at > now() - interval '14 days'`,
    [previewKey],
  );
}

/** Safe to retry: the same requestId gives the same revision. */
export async function saveDraft(db, { articleId, title, body, leadImageId = null, savedBy, requestId }) {
  await db.query(
    `insert into revisions (article_id, title, body, lead_image_id, saved_by, request_id)
     values ($1, $2, $3, $4, $5, $6)
     on conflict (request_id) do nothing`,
    [articleId, title, body, leadImageId, savedBy, requestId],
  );
  const saved = 'select id, preview_key from revisions where request_id = $1 and article_id = $2';
  return firstRow(db, saved, [requestId, articleId]);
}

export async function approve(db, { articleId, revisionId, approvedBy, theirWords }) {
  await db.query(
    `insert into approvals (article_id, revision_id, approved_by, their_words)
     values ($1, $2, $3, $4)
     on conflict do nothing`,
    [articleId, revisionId, approvedBy, theirWords],
  );
}

/**
 * Fails with the constraint live_is_approved unless that revision has an approval.
 * `at` sets the article's date; without it, a correction keeps the date that the article has.
 */
export function publish(db, { articleId, revisionId, at = null }) {
  return firstRow(
    db,
    `update articles
     set live_revision_id = $2, published_at = coalesce($3, published_at, now()), withdrawn_at = null
     where id = $1
     returning slug, published_at`,
    [articleId, revisionId, at],
  );
}

/** Takes the article off the site, and keeps its history. */
export function withdraw(db, articleId) {
  const sql = 'update articles set withdrawn_at = coalesce(withdrawn_at, now()) where id = $1 returning slug';
  return firstRow(db, sql, [articleId]);
}
