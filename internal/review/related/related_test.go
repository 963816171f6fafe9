package related

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"parecer/internal/review/lookup"
	"parecer/internal/text/diff"
)

func TestTheShapesOfADefinition(t *testing.T) {
	for line, want := range map[string]usage{
		"export async function price(item) {":              defined,
		"  price(item, { tax }) {":                         defined,
		"const price = (item) => item.cost":                defined,
		"  price: function (item) {":                       defined,
		"export type price = { cents: number }":            defined,
		"    def price(self, item):":                       defined,
		"class price(Base):":                               defined,
		"func (c *Cart) price(item Item) int {":            defined,
		"    public static List<Long> price(Item item) {":  defined,
		"    public decimal price => cost * 2;":            defined,
		"    public decimal price { get; set; }":           defined,
		"    private function price(Item $item): int":      defined,
		"  Future<int?> price(Item item) async {":          defined,
		"  int get price {":                                defined,
		"price = 3":                                        assigned,
		"    private final long price;":                    assigned,
		"    $this->price = $cost;":                        assigned,
		"    return price(item);":                          mentioned,
		"    await price(item);":                           mentioned,
		"    total = 2 * price(item)":                      mentioned,
		"    $this->price($item);":                         mentioned,
		"    if (price == 3) {":                            mentioned,
		"    price(item, () => {":                          mentioned,
		"import { price } from './money'":                  mentioned,
		"  // function price(item) was here":               mentioned,
		"func total(c *Cart) int { return price(c.item) }": mentioned,
	} {
		if got := usageAt(line, strings.Index(line, "price"), "price"); got != want {
			t.Errorf("%q: usage %d, want %d", line, got, want)
		}
	}
}

// In each language, a change to total() starts to call roundCents(). Both that and total's caller are in other files, among much else.
func TestTheDefinitionTheCallerAndTheFunctionComeFirst(t *testing.T) {
	for ext, function := range map[string]string{
		"ts":   "export function NAME(items: Item[]): number {\nBODY}\n",
		"py":   "def NAME(items):\nBODY\n",
		"java": "class A {\n  public long NAME(List<Item> items) {\nBODY  }\n}\n",
		"go":   "func (c *Cart) NAME(items []Item) int {\nBODY}\n",
		"cs":   "class A\n{\n  public long NAME(Item[] items)\n  {\nBODY  }\n}\n",
		"php":  "class A\n{\n  public function NAME(array $items): int\n  {\nBODY  }\n}\n",
		"dart": "Future<int> NAME(List<Item> items) async {\nBODY}\n",
		"rb":   "def NAME(items)\nBODYend\n",
	} {
		define := func(name, body string) *fstest.MapFile {
			return &fstest.MapFile{Data: []byte(strings.NewReplacer("NAME", name, "BODY", body).Replace(function))}
		}
		files := fstest.MapFS{
			"cart/cart." + ext:   define("cartTotal", "    firstStep()\n"+strings.Repeat("    // more\n", 8)+"    return roundCents(items)\n"),
			"util/money." + ext:  define("roundCents", "    return floor(items)\n"),
			"web/payment." + ext: define("pay", "    charge(cartTotal(items))\n"),
		}
		for n := range 50 {
			files[fmt.Sprintf("cart/noise%d.%s", n, ext)] = define(fmt.Sprint("noise", n), "    return count(items)\n")
		}
		line := 1 + strings.Count(strings.Split(string(files["cart/cart."+ext].Data), "return")[0], "\n")
		change, err := diff.Parse(fmt.Appendf(nil, "diff --git a/cart/cart.%s b/cart/cart.%[1]s\n--- a/cart/cart.%[1]s\n+++ b/cart/cart.%[1]s\n"+
			"@@ -%d +%[2]d @@\n-    return items\n+    return roundCents(items)\n", ext, line))
		if err != nil {
			t.Fatal(err)
		}
		code, err := Find(t.Context(), lookup.Open(files, func(string) bool { return false }), change)
		if err != nil {
			t.Fatal(err)
		}
		text := code.Text(600)
		for _, wanted := range []string{"firstStep()", "return floor(items)", "charge(cartTotal(items))"} {
			if !strings.Contains(text, wanted) || strings.Contains(text, "return roundCents") {
				t.Errorf("%s: want %q, and nothing of the diff, in:\n%s", ext, wanted, text)
			}
		}
		for room := 0; room < 3000; room += 37 {
			if size := len(code.Text(room)); size > room {
				t.Fatalf("%s: %d bytes in a room of %d", ext, size, room)
			}
		}
	}
}

func TestTheFileListStartsNearTheChange(t *testing.T) {
	files := []string{"aaa/far/a.js", "aaa/far/b.js", "src/cart/cart.js", "src/cart/item.js", "src/main.js"}
	if got, want := FileList(files, []string{"src/cart/cart.js"}, 75), "src/cart/: cart.js, item.js\nsrc/: main.js\n(and 2 more files)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRoomGrowsWithTheChangedFiles(t *testing.T) {
	for changedSize, want := range map[int]int{100: 16 << 10, 48 << 10: 16 << 10, 90 << 10: 30 << 10} {
		if got := (Code{changedSize: changedSize}).Worth(); got != want {
			t.Errorf("for %d bytes of changed files: got %d, want %d", changedSize, got, want)
		}
	}
}
