// Package shop is an example: the checkout of a small, made-up web shop.
package shop

import (
	"database/sql"
	"time"
)

// OpenPool connects to the orders database.
func OpenPool(driver, address string) (*sql.DB, error) {
	db, err := sql.Open(driver, address)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(10)
	db.SetConnMaxLifetime(4 * time.Minute)
	return db, nil
}
