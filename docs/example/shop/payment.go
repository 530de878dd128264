package shop

import (
	"errors"
	"time"
)

// ErrTimeout means that the gateway did not answer.
var ErrTimeout = errors.New("the payment gateway timed out")

// Gateway takes payments.
type Gateway interface {
	Charge(idempotencyKey string, cents int64) error
}

// ChargeCard takes the payment for an order.
func ChargeCard(gateway Gateway, orderID string, cents int64) error {
	var err error
	for attempt := range 3 {
		err = gateway.Charge("order-"+orderID, cents)
		if !errors.Is(err, ErrTimeout) {
			break
		}
		time.Sleep(200 * time.Millisecond << attempt)
	}
	return err
}
