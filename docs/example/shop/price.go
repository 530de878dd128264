package shop

import "fmt"

// ApplyDiscount takes a percentage off an order's total.
func ApplyDiscount(cents, percent int64) int64 {
	return (cents*(100-percent) + 50) / 100
}

// FormatPrice spells an amount for a receipt.
func FormatPrice(cents int64) string {
	return fmt.Sprintf("%d.%02d", cents/100, cents%100)
}
