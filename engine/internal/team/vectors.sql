-- The part of the schema that needs pgvector, whose own schema stands for {vector}.
SET LOCAL search_path = claude_mem;

CREATE TABLE embeddings (
	key bigint PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
	project text COLLATE "C" NOT NULL,
	embedding {vector}.halfvec NOT NULL
);
-- This order is as good as a random one, for the sample in nearest.
CREATE INDEX embedding_sample ON embeddings (hashint8(key));
UPDATE meta SET vectors = true;

CREATE FUNCTION drop_embedding() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	DELETE FROM claude_mem.embeddings WHERE key = old.key;
	RETURN NULL;
END $$;
CREATE TRIGGER drop_embedding AFTER UPDATE ON memories FOR EACH ROW WHEN (old.terms IS DISTINCT FROM new.terms) EXECUTE FUNCTION drop_embedding();

-- put_embeddings stores the vectors of the revisions that are still current. The
-- first call settles the team's model.
CREATE FUNCTION put_embeddings(wanted text, through bigint, made_by text, length int, revisions bigint[], made text[]) RETURNS void
SECURITY DEFINER SET search_path = claude_mem, pg_temp LANGUAGE plpgsql AS $$
BEGIN
	PERFORM require(wanted, true);
	IF cardinality(made) > 0 THEN
		UPDATE meta SET model = made_by, dimensions = length WHERE dimensions = 0;
		IF found THEN
			EXECUTE format('ALTER TABLE embeddings ALTER embedding TYPE {vector}.halfvec(%s)', length);
			CREATE INDEX embedding_neighbours ON embeddings USING hnsw (embedding {vector}.halfvec_cosine_ops);
		ELSIF NOT EXISTS (SELECT FROM meta WHERE model = made_by AND dimensions = length) THEN
			RAISE 'the team''s embeddings are of another model';
		END IF;
	END IF;
	-- This takes the lock that push takes, so no memory is forgotten in between.
	UPDATE projects SET embedded = greatest(embedded, least(through, clock)) WHERE name = wanted;
	INSERT INTO embeddings
		SELECT key, project, v.embedding::{vector}.halfvec FROM unnest(revisions, made) v (revision, embedding)
		JOIN memories m ON m.project = wanted AND m.revision = v.revision AND m.body IS NOT NULL
		ON CONFLICT (key) DO UPDATE SET embedding = excluded.embedding;
END $$;

-- The owner calls this before the team changes its model.
CREATE FUNCTION reset_embeddings() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	UPDATE claude_mem.meta SET model = '', dimensions = 0;
	TRUNCATE claude_mem.embeddings;
	DROP INDEX IF EXISTS claude_mem.embedding_neighbours;
	UPDATE claude_mem.projects SET embedded = 0;
END $$;

-- nearest gives the cosine of each neighbour, and the mean cosine of a sample.
CREATE FUNCTION nearest(query text, most int) RETURNS TABLE (key bigint, id text, cosine float8, baseline float8)
SECURITY DEFINER SET search_path = claude_mem, pg_temp SET enable_seqscan = off SET jit = off LANGUAGE plpgsql AS $$
#variable_conflict use_column
DECLARE
	names text[] := permitted(false);
	v {vector}.halfvec := query;
	mean float8;
BEGIN
	-- A role with few projects has to look past the neighbours that it may not see.
	PERFORM set_config('hnsw.iterative_scan', 'relaxed_order', true);
	SELECT 1 - avg(embedding OPERATOR({vector}.<=>) v) INTO mean
		FROM (SELECT embedding FROM embeddings WHERE names IS NULL OR project = ANY (names) ORDER BY hashint8(key) LIMIT 32) sample;
	RETURN QUERY SELECT key, id COLLATE "default", 1 - distance, mean FROM (
		SELECT key, embedding OPERATOR({vector}.<=>) v AS distance FROM embeddings WHERE names IS NULL OR project = ANY (names) ORDER BY 2 LIMIT most
	) near JOIN memories USING (key);
END $$;
