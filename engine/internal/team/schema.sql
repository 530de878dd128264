-- The team's record. Only the owner may touch the tables. Everyone else goes
-- through the functions, which run as the owner and consult the table access.
CREATE SCHEMA IF NOT EXISTS claude_mem;
SET LOCAL search_path = claude_mem;

CREATE TABLE meta (
	version int NOT NULL,
	-- id tells this database from another, whatever its address.
	id text NOT NULL DEFAULT gen_random_uuid(),
	vectors boolean NOT NULL DEFAULT false,
	model text NOT NULL DEFAULT '',
	dimensions int NOT NULL DEFAULT 0
);
INSERT INTO meta (version) VALUES (1);

CREATE TABLE projects (
	name text COLLATE "C" PRIMARY KEY,
	-- clock is the last revision given out, and embedded the last that has its vector.
	clock bigint NOT NULL DEFAULT 0,
	embedded bigint NOT NULL DEFAULT 0,
	size bigint NOT NULL DEFAULT 0
);

-- A client that has seen a revision which is in none of these ranges knows that
-- the database was restored from a backup.
CREATE TABLE commits (
	project text COLLATE "C" REFERENCES projects ON DELETE CASCADE,
	first bigint NOT NULL,
	last bigint,
	PRIMARY KEY (project, last)
);

CREATE TABLE memories (
	key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
	revision bigint NOT NULL,
	project text COLLATE "C" NOT NULL REFERENCES projects ON DELETE CASCADE,
	id text COLLATE "C" NOT NULL,
	author text NOT NULL,
	-- body is the Markdown file. The last three are null once the memory is forgotten.
	body text,
	terms text,
	replaces text[],
	UNIQUE (project, id),
	UNIQUE (project, revision)
);
CREATE INDEX memory_replaces ON memories USING gin (replaces) WITH (fastupdate = off) WHERE replaces IS NOT NULL;

-- GIN gives all the holders of a term in no order, and the ranker wants the newest
-- thousand. So each term starts with a #, which stands for the block of its key,
-- and a search reads blocks from the newest until it has enough.
CREATE FUNCTION block(key bigint) RETURNS bigint IMMUTABLE PARALLEL SAFE RETURN key >> 14;
CREATE FUNCTION lexemes(key bigint, terms text) RETURNS tsvector IMMUTABLE PARALLEL SAFE
	RETURN array_to_tsvector(string_to_array(replace(terms, '#', block(key)::text), ' '));
CREATE INDEX memory_terms ON memories USING gin (lexemes(key, terms)) WITH (fastupdate = off);

-- The project * stands for all.
CREATE TABLE access (role regrole, project text COLLATE "C", writes boolean NOT NULL, PRIMARY KEY (role, project));

CREATE FUNCTION allow(who regrole, project text, writes boolean DEFAULT true) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('GRANT USAGE ON SCHEMA claude_mem TO %s', who);
	INSERT INTO claude_mem.access VALUES (who, project, writes) ON CONFLICT ON CONSTRAINT access_pkey DO UPDATE SET writes = excluded.writes;
END $$;

-- permitted lists the projects that the session may use, and is null for all.
CREATE FUNCTION permitted(writing boolean) RETURNS text[] STABLE LANGUAGE plpgsql AS $$
DECLARE
	names text[];
BEGIN
	IF pg_has_role(session_user, current_user, 'member') THEN
		RETURN NULL;
	END IF;
	names := ARRAY(SELECT project FROM claude_mem.access WHERE (writes OR NOT writing) AND pg_has_role(session_user, role::oid, 'member'));
	RETURN CASE WHEN '*' <> ALL (names) THEN names END;
END $$;

CREATE FUNCTION require(project text, writing boolean) RETURNS void STABLE LANGUAGE plpgsql AS $$
BEGIN
	IF project IS NULL OR project <> ALL (claude_mem.permitted(writing)) THEN
		RAISE insufficient_privilege USING MESSAGE =
			format('role %s may not %s project %s', session_user, CASE WHEN writing THEN 'write to' ELSE 'read' END, project);
	END IF;
END $$;

-- Every version of the schema keeps this function and its columns.
CREATE FUNCTION about() RETURNS TABLE (version int, id text, vectors boolean, model text, dimensions int)
STABLE SECURITY DEFINER SET search_path = claude_mem, pg_temp LANGUAGE sql AS
	'SELECT version, id, vectors, model, dimensions FROM meta';

CREATE FUNCTION list_projects() RETURNS SETOF projects
STABLE SECURITY DEFINER SET search_path = claude_mem, pg_temp LANGUAGE sql AS
	'SELECT p.* FROM projects p, permitted(false) names WHERE names IS NULL OR name = ANY (names) ORDER BY name';

CREATE FUNCTION add_project(wanted text) RETURNS boolean
SECURITY DEFINER SET search_path = claude_mem, pg_temp LANGUAGE plpgsql AS $$
BEGIN
	PERFORM require(wanted, NOT EXISTS (SELECT FROM projects WHERE name = wanted));
	INSERT INTO projects (name) VALUES (wanted) ON CONFLICT DO NOTHING;
	RETURN found;
END $$;

CREATE FUNCTION head(wanted text, seen bigint) RETURNS TABLE (clock bigint, embedded bigint, went_back boolean)
STABLE SECURITY DEFINER SET search_path = claude_mem, pg_temp LANGUAGE sql AS $$
	SELECT require(wanted, false);
	SELECT clock, embedded, seen > 0 AND (SELECT first <= seen FROM commits WHERE project = wanted AND last >= seen ORDER BY last LIMIT 1) IS NOT TRUE
	FROM projects WHERE name = wanted
$$;

CREATE FUNCTION changes(wanted text, after bigint, most int) RETURNS SETOF memories
STABLE SECURITY DEFINER SET search_path = claude_mem, pg_temp LANGUAGE sql AS $$
	SELECT require(wanted, false);
	SELECT * FROM memories WHERE project = wanted AND revision > after ORDER BY revision LIMIT most
$$;

CREATE FUNCTION by_id(wanted text, ids text[]) RETURNS SETOF memories
STABLE SECURITY DEFINER SET search_path = claude_mem, pg_temp LANGUAGE sql AS $$
	SELECT require(wanted, false);
	SELECT * FROM memories WHERE project = wanted AND id = ANY (ids)
$$;

-- push stores the changes whose base is still the memory's revision, and returns
-- those. It holds the project's row until it commits, so revisions become visible
-- in their order and a reader never passes one that is still to come.
CREATE FUNCTION push(wanted text, changes json) RETURNS TABLE (id text, revision bigint)
SECURITY DEFINER SET search_path = claude_mem, pg_temp SET jit = off LANGUAGE plpgsql AS $$
#variable_conflict use_column
DECLARE
	start bigint;
	latest bigint;
	grown bigint := 0;
	was record;
	c record;
BEGIN
	PERFORM require(wanted, true);
	-- Revisions follow the time, so that a restored database does not give one out twice.
	SELECT greatest(clock, (extract(epoch FROM clock_timestamp()) * 1e6)::bigint) INTO STRICT start
		FROM projects WHERE name = wanted FOR NO KEY UPDATE;
	latest := start;
	FOR c IN SELECT * FROM json_to_recordset(changes) AS (id text, base bigint, author text, body text, terms text, replaces text[]) LOOP
		SELECT key, revision, body IS NULL AS forgotten INTO was FROM memories WHERE project = wanted AND id = c.id;
		CONTINUE WHEN was.forgotten OR coalesce(was.revision, 0) IS DISTINCT FROM c.base;
		latest := latest + 1;
		IF was.key IS NULL THEN
			INSERT INTO memories (revision, project, id, author, body, terms, replaces) VALUES (latest, wanted, c.id, c.author, c.body, c.terms, c.replaces);
		ELSE
			UPDATE memories SET (revision, author, body, terms, replaces) = (latest, c.author, c.body, c.terms, c.replaces) WHERE key = was.key;
		END IF;
		grown := grown + (c.body IS NOT NULL)::int - (was.key IS NOT NULL)::int;
		id := c.id;
		revision := latest;
		RETURN NEXT;
	END LOOP;
	IF latest > start THEN
		UPDATE projects SET clock = latest, size = size + grown WHERE name = wanted;
		INSERT INTO commits VALUES (wanted, start + 1, latest);
		-- Any role may listen, so the notice says nothing.
		NOTIFY claude_mem;
	END IF;
END $$;

-- holders returns, for each query in turn, the greatest keys that match it.
CREATE FUNCTION holders(queries text[], most int) RETURNS SETOF bigint[]
STABLE SECURITY DEFINER SET search_path = claude_mem, pg_temp
SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan LANGUAGE plpgsql AS $$
DECLARE
	names text[] := permitted(false);
	newest bigint := (SELECT block(max(key)) FROM memories);
	query text;
BEGIN
	FOREACH query IN ARRAY queries LOOP
		RETURN NEXT ARRAY(
			SELECT key FROM generate_series(newest, 0, -1) b, LATERAL (
				SELECT key FROM (
					SELECT key, project FROM memories WHERE lexemes(key, terms) @@ (SELECT replace(query, '#', b::text)::tsquery) OFFSET 0
				) matches WHERE names IS NULL OR project = ANY (names) ORDER BY key DESC LIMIT most
			) in_block LIMIT most);
	END LOOP;
END $$;

-- by_key returns the memories with the keys, and those that replace them.
CREATE FUNCTION by_key(keys bigint[]) RETURNS SETOF memories
STABLE SECURITY DEFINER SET search_path = claude_mem, pg_temp SET enable_seqscan = off SET jit = off LANGUAGE sql AS $$
	WITH RECURSIVE chain AS (
		SELECT m.* FROM memories m, permitted(false) names WHERE key = ANY (keys) AND (names IS NULL OR project = ANY (names))
		UNION
		SELECT later.* FROM chain, LATERAL (
			SELECT * FROM memories WHERE replaces IS NOT NULL AND replaces @> ARRAY[chain.id COLLATE "default"] OFFSET 0
		) later WHERE later.project = chain.project
	) SELECT * FROM chain WHERE body IS NOT NULL
$$;
