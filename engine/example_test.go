package engine_test

import (
	"fmt"
	"os"

	"claude-mem/engine"
)

func Example() {
	home, err := os.MkdirTemp("", "memories")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)

	// The zero Options would use the user's own store.
	settings := map[string]string{"HOME": home, "USERPROFILE": home}
	e, err := engine.Open(engine.Options{Getenv: func(name string) string { return settings[name] }})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	shop, err := e.Project("", "shop")
	if err != nil {
		panic(err)
	}
	if _, err := e.Remember(shop, engine.Note{Text: "Invoices are rounded half-even to match the ledger."}); err != nil {
		panic(err)
	}
	results, err := e.Search(shop, "why do we round invoices that way", engine.SearchOptions{Top: 3})
	if err != nil {
		panic(err)
	}
	fmt.Println(results[0].Text)
	// Output: Invoices are rounded half-even to match the ledger.
}
