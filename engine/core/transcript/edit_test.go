package transcript

import (
	"encoding/json"
	"strings"
	"testing"

	"claude-mem/engine/core/memory"
)

func changeOf(t *testing.T, file, original, before, after string) *Change {
	t.Helper()
	details, err := json.Marshal(map[string]string{"filePath": file, "originalFile": original, "oldString": before, "newString": after})
	if err != nil {
		t.Fatal(err)
	}
	return editFromResult(parseValue(details), "")
}

func TestAnEditIsNamedForTheDefinitionThatItSitsIn(t *testing.T) {
	for original, want := range map[string]string{
		"func (p *Pool[T]) Open(\n\turl string,\n) error {\n\tretry := func() {\n\t\tOLD\n\t}\n}": "Open",
		"func First() {\n}\n\nfunc Second() {\n\tif a {\n\t}\n\tvar b = OLD\n}":                   "Second",
		"type Config struct {\n\tSize OLD\n}":                                                     "Config",
		"func First() {\n}\n\nimport (\n\tOLD\n)":                                                 "",
		"class Cart:\n    @cached\n    async def total(self):\n\n        return OLD":              "total",
		"class Cart(Base):\n    def total(self):\n        pass\n    limit = OLD":                  "Cart",
		"export const useCart = (id: string) => {\r\n  useEffect(() => {\r\n    OLD":              "useCart",
		"export default function Page({\n  id,\n}: Props) {\n  const a = OLD":                     "Page",
		"export class Store {\n  private async load<T>(id: string): Promise<T> {\n    OLD":        "load",
		"describe('cart', () => {\n  it('adds', function () {\n    const a = OLD":                 "",
		"impl<T> Display for Money<T> {\n    pub(crate) fn round(&self) {\n        OLD":           "round",
		"static char *read_line(FILE *f)\n{\n\twhile (a) {\n\t\tOLD":                              "read_line",
		"public class A {\n  public List<String> names(int n) throws E {\n    OLD":                "names",
		"defmodule Shop.Cart do\n  defp empty?(cart) do\n    OLD":                                 "empty?",
		"function M.setup(opts)\n  OLD":                                                           "setup",
		"deploy_site() {\n  OLD":                                                                  "deploy_site",
		"MAX_TRIES = OLD":                                                                         "MAX_TRIES",
	} {
		equal(t, original, strings.Join(changeOf(t, "code", original, "OLD", "NEW").Names, " "), want)
	}
}

func TestAnEditIsNamedForWhatItChanges(t *testing.T) {
	const context = "func Kept() {\n\tsame()\n}\n"
	for after, want := range map[string]string{
		context + "func Old() {\n\tmore()\n}":                               "Old",
		context + "// Old is explained.\nfunc Old() {\n}":                   "Old",
		context + "func Renamed() {\n}":                                     "Renamed Old",
		context + "func Old() {\n\ta()\n}\nfunc Added() {\n\tb()\n\tc()\n}": "Added Old",
	} {
		equal(t, after, strings.Join(changeOf(t, "a.go", "", context+"func Old() {\n}", after).Names, " "), want)
	}
	equal(t, "names in prose", len(changeOf(t, "a.md", "", "", "class notes are kept").Names), 0)
}

func TestTheFingerprintIsOfWholeChangedLines(t *testing.T) {
	const original = "func Open() {\n\tunchangedStatement()\n\tpool.SetLimit(1, time.Minute)\n}"
	want := memory.Fingerprint("pool.SetLimit(10, time.Minute)")
	equal(t, "part of a line", changeOf(t, "a.go", original, "Limit(1", "Limit(10").Fingerprint, want)
	equal(t, "with context", changeOf(t, "a.go", "", original, strings.Replace(original, "(1", "(10", 1)).Fingerprint, want)
}

func TestCommitMessages(t *testing.T) {
	for command, want := range map[string]string{
		`git -C web commit -m "Fix \"it\"" -m 'Because.'`:                     "Fix \"it\"\n\nBecause.",
		`git commit --message=One && git commit -qam Two`:                     "One|Two",
		"git commit -F - <<EOF\nOne\n\nSigned-off-by: A <a@example.com>\nEOF": "One",
		"cat > /tmp/m <<'EOF'\nOne\nEOF\ngit commit -F /tmp/m":                "One",
		"git commit -m @'\nOne\n'@":                                           "One",
		`gh pr create --base main --title One --body "Two"`:                   "One\n\nTwo",
		`git commit --amend --no-edit; echo "git commit -m No"`:               "",
	} {
		var d draft
		d.shell(command)
		equal(t, command, (&reading{chats: []*Chat{&d.Chat}}).said(), want)
	}
}

func FuzzEdit(f *testing.F) {
	f.Add("class A:\n  def b(self):\n    c", "c", "@@ func D() {\n-e\n+f")
	f.Fuzz(func(t *testing.T, original, before, after string) {
		changes := editsFromPatch(patchOpener+"\n*** Update File: a\n"+after, "")
		for _, change := range append(changes, changeOf(t, "code", original, before, after)) {
			if change != nil && len(change.Names) > maxNames {
				t.Fatal(change.Names)
			}
		}
	})
}
