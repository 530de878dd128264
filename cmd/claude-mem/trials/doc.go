// Package trials tests the whole product through its binary, under crashes,
// damage and bad input. `make test` runs a short form of each trial, and
// `make trials` the full one. docs/privacy.md has the results.
package trials
