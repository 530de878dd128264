package team

import (
	"context"
	_ "embed"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"
)

// schemaVersion is the version that schema.sql writes into the table meta.
const schemaVersion = 1

var (
	//go:embed schema.sql
	schemaSQL string
	//go:embed vectors.sql
	vectorsSQL string
)

// Install opens a database and gives it what it lacks of the schema. Several
// people may do so at once.
func Install(ctx context.Context, address string) (*Server, error) {
	return open(ctx, address, (*Server).install)
}

func (s *Server) install(ctx context.Context) error {
	// The lock ends with the connection, should the unlocking not be reached.
	if err := s.exec(ctx, "SELECT pg_advisory_lock(hashtext('claude_mem'))"); err != nil {
		return err
	}
	err := s.greet(ctx)
	if hasCode(err, noSchema) || hasCode(err, noFunction) {
		err = s.create(ctx)
	}
	if err == nil && !s.Vectors {
		err = s.addVectors(ctx)
	}
	if err != nil {
		return err
	}
	return s.exec(ctx, "SELECT pg_advisory_unlock(hashtext('claude_mem'))")
}

func (s *Server) create(ctx context.Context) error {
	fit, err := one[struct{ Version, Encoding bool }](ctx, s, "SELECT current_setting('server_version_num')::int >= 140000, getdatabaseencoding() = 'UTF8'")
	if err == nil && (!fit.Version || !fit.Encoding) {
		return &Error{Cause: s.Address + " cannot hold team memory", Fix: "use a database in UTF8, on Postgres 14 or later"}
	}
	if err == nil {
		err = s.run(ctx, schemaSQL)
	}
	if e, _ := errors.AsType[*Error](err); hasCode(err, noPrivilege) {
		e.Fix = "have the database's owner run `claude-mem init --team URL` first"
	}
	return err
}

// run runs a script as one transaction.
func (s *Server) run(ctx context.Context, script string) error {
	if _, err := s.conn.PgConn().Exec(ctx, script).ReadAll(); err != nil {
		return s.explain(err)
	}
	return s.greet(ctx)
}

// addVectors does nothing where pgvector 0.8 or later cannot be had, or the schema is another role's.
func (s *Server) addVectors(ctx context.Context) error {
	owner, err := one[struct{ Is bool }](ctx, s, "SELECT pg_get_userbyid(nspowner) = current_user FROM pg_namespace WHERE nspname = 'claude_mem'")
	if err != nil || !owner.Is {
		return err
	}
	_ = s.exec(ctx, "CREATE EXTENSION IF NOT EXISTS vector") // It takes a superuser, and doctor says so.
	schemas, err := all(ctx, s, pgx.RowTo[string], `SELECT extnamespace::regnamespace::text FROM pg_extension
		WHERE extname = 'vector' AND string_to_array(extversion, '.')::int[] >= '{0,8}'`)
	if err != nil || len(schemas) == 0 {
		return err
	}
	return s.run(ctx, strings.ReplaceAll(vectorsSQL, "{vector}", schemas[0]))
}
