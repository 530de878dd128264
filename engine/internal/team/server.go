package team

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	connectTimeout = 5 * time.Second
	// callTimeout ends a call on a connection that died without a word.
	callTimeout = 2 * time.Minute
)

// ErrURL is the error for a URL that cannot be used. It never quotes the URL.
var ErrURL = errors.New("the team's URL is not valid: write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any of @ / ? # % in the password percent-encoded")

// Server is one connection to the team's database. It is not safe for concurrent use.
type Server struct {
	About
	// Address names the database, without the user or the password.
	Address string
	conn    *pgx.Conn
}

// About is what a database says of itself.
type About struct {
	Version int
	// ID tells this database from any other.
	ID string
	// Vectors is set if it can hold embeddings. Model and Dimensions are those of the first that it got.
	Vectors    bool
	Model      string
	Dimensions int
}

// Connect opens a database that Install has prepared.
func Connect(ctx context.Context, address string) (*Server, error) {
	return open(ctx, address, (*Server).greet)
}

func open(ctx context.Context, address string, first func(*Server, context.Context) error) (*Server, error) {
	config, err := parseURL(address)
	if err != nil {
		return nil, err
	}
	s := &Server{Address: fmt.Sprintf("%s:%d/%s", config.Host, config.Port, config.Database)}
	if s.conn, err = pgx.ConnectConfig(ctx, config); err != nil {
		return nil, s.explain(err)
	}
	if err := first(s, ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func parseURL(address string) (*pgx.ConnConfig, error) {
	// A bare / or @ in a password would put the rest of it into the host or the database, which errors name.
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "postgres" && u.Scheme != "postgresql" || u.Opaque != "" ||
		strings.Count(address, "@") > 1 || u.User == nil && strings.Contains(address, "@") {
		return nil, ErrURL
	}
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, fmt.Errorf("%w; check also its parameters, and the files that they name", ErrURL)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	// Each call is then one round trip, and leaves nothing behind in a pooled session.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	config.RuntimeParams["application_name"], config.RuntimeParams["client_encoding"] = "claude-mem", "UTF8"
	return config, nil
}

// Close ends the connection.
func (s *Server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.conn.Close(ctx) // Whatever was acknowledged is committed.
}

// Closed reports whether the connection has ended.
func (s *Server) Closed() bool { return s.conn.IsClosed() }

func (s *Server) greet(ctx context.Context) (err error) {
	if s.About, err = one[About](ctx, s, "SELECT * FROM claude_mem.about()"); err == nil && s.Version > schemaVersion {
		return fmt.Errorf("%s has schema version %d and this claude-mem knows version %d: upgrade claude-mem", s.Address, s.Version, schemaVersion)
	}
	return err
}

// all runs a query and returns its rows.
func all[T any](ctx context.Context, s *Server, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	rows, _ := s.conn.Query(ctx, sql, args...) // CollectRows returns the error.
	values, err := pgx.CollectRows(rows, scan)
	return values, s.explain(err)
}

// one runs a query whose only row has the fields of T, in their order.
func one[T any](ctx context.Context, s *Server, sql string, args ...any) (value T, err error) {
	values, err := all(ctx, s, pgx.RowToStructByPos[T], sql, args...)
	if err == nil && len(values) == 0 {
		err = pgx.ErrNoRows
	}
	if err != nil {
		return value, err
	}
	return values[0], nil
}

func (s *Server) exec(ctx context.Context, sql string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	_, err := s.conn.Exec(ctx, sql, args...)
	return s.explain(err)
}

// Error is a failure of the database, or of the way to it.
type Error struct {
	Cause, Fix string
	// code is the SQLSTATE, and is empty if the server did not answer.
	code string
}

func (e *Error) Error() string { return e.Cause + ": " + e.Fix }

// The SQLSTATEs that have a next step of their own.
const (
	noSchema    = "3F000"
	noFunction  = "42883"
	noPrivilege = "42501"
)

func (s *Server) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	refusal, answered := errors.AsType[*pgconn.PgError](err)
	if !answered {
		lines := strings.Split(err.Error(), "\n")
		return &Error{Cause: fmt.Sprintf("cannot reach the team's server at %s (%s)", s.Address, strings.TrimSpace(lines[len(lines)-1])),
			Fix: "check the network and the server; your changes are kept for the next sync"}
	}
	e := &Error{fmt.Sprintf("the team's server at %s says: %s", s.Address, refusal.Message), "check the server and the URL, then try again", refusal.Code}
	switch refusal.Code {
	case noSchema, noFunction:
		e.Cause, e.Fix = s.Address+" holds no team memory", "check the URL, or run `claude-mem init --team URL`"
	case noPrivilege:
		e.Fix = "ask the database's owner to run SELECT claude_mem.allow('ROLE', 'PROJECT')"
	}
	return e
}

// IsRefusal reports whether an error is that the role lacks a right.
func IsRefusal(err error) bool { return hasCode(err, noPrivilege) }

func hasCode(err error, code string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.code == code
}

// Listen calls heard once it is listening and after every push, until the connection or ctx ends.
func (s *Server) Listen(ctx context.Context, heard func()) error {
	err := s.exec(ctx, "LISTEN claude_mem")
	for err == nil {
		heard()
		_, err = s.conn.WaitForNotification(ctx)
	}
	return err
}
