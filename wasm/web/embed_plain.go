//go:build !page

package web

const page = ""
