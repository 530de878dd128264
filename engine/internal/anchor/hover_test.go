package anchor

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// In these files, "^" stands before a word that shows a memory and "°" before one that shows none.
const uses = `
-- db/pool.go --
package db

type ^Pool struct{}

// °Open is how you °run things; see ^ParseConfig.
func ^Open() *^Pool { return nil }

func (p *^Pool) ^Close() {}

func ^ParseConfig() {}

func ^run() {
	file.°Close()
	os.°Open("°run")
}

func shadow(°run func()) { °run() }
-- db/more.go --
package db

func more(p *Pool) {
	^run()
	p.^Close()
	^Open()
}
-- web/main.go --
package web

import (
	store "shop/db"
	"github.com/else/yaml"
)

func °Open() {}
func °ParseConfig() {}

func main() {
	°Open()
	°ParseConfig()
	°run()
	store.^Open()
	store.^ParseConfig()
	yaml.°ParseConfig()
	yaml.^StrictMode()
}
-- shop/cart.py --
class Cart:
    def ^total(self):
        return self.^total()

def ^load_cart():
    °total = 1
-- legacy/cart.py --
def °load_cart():
    return °load_cart()
-- app.py --
from shop.cart import ^load_cart, Cart

def main():
    """Print the °total of every cart
    so that the °total can be checked
    """
    cart = Cart()
    cart.^total()
    ^load_cart()
    other.°total()
-- src/price.ts --
export function ^round(cents: number) {
  return Math.°round(cents)
}
-- src/view.ts --
import {
  round,
} from "./price"
const 价格 = "🧾" + ^round(1)
-- README.md --
°Open the °Pool, then °run Pool.^Close.
`

func TestHoverOnDefinitionsAndUses(t *testing.T) {
	plain := strings.NewReplacer("^", "", "°", "")
	r := newRepository(t, plain.Replace(uses))
	for _, symbol := range []string{"Pool", "Open", "Close", "ParseConfig", "run"} {
		r.remember("db/pool.go", symbol)
	}
	r.remember("shop/cart.py", "total")
	r.remember("shop/cart.py", "load_cart")
	r.remember("src/price.ts", "round")
	r.digested("", "StrictMode", "")
	for _, file := range txtar.Parse([]byte(uses)).Files {
		for line, text := range strings.Split(string(file.Data), "\n") {
			for i, mark := range text {
				if mark != '^' && mark != '°' {
					continue
				}
				word, err := r.At(file.Name, line, len(plain.Replace(text[:i])))
				name := plain.Replace(text)[word.StartByte:word.EndByte]
				shown := len(word.Notes) == 1 && word.Notes[0].Anchor.Symbol == name
				if err != nil || mark == '^' && !shown || mark == '°' && len(word.Notes) > 0 {
					t.Errorf("%s:%d: %c%s shows %d memories (%v)", file.Name, line+1, mark, name, len(word.Notes), err)
				}
			}
		}
	}
}

func TestPinnedMemoriesComeFirst(t *testing.T) {
	r := newRepository(t, original)
	for range 3 {
		r.digested("db/pool.go", "OpenPool", "")
	}
	r.memories[0].Confidence, r.memories[1].Confidence, r.memories[2].Confidence = 0.6, 0.9, 0.5
	r.memories[2].Pinned = true
	notes, err := r.OnLines("db/pool.go", 4, 4)
	order := ""
	for _, note := range notes {
		order += note.Memory.ID
	}
	if err != nil || order != "210" {
		t.Errorf("the order is %s (%v)", order, err)
	}
}
