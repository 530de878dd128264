//go:build page

package web

import _ "embed"

//go:embed dist/index.html
var page string
