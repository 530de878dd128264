// Package teams holds the tests and the benchmark of sharing through a real Postgres.
package teams
