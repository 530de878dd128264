package vault

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"claude-mem/engine/internal/disk"
)

// ErrBusy is the error when another process keeps the store locked.
var ErrBusy = errors.New("another claude-mem is still writing to the store")

// Lock makes this process the store's only writer. The system frees the lock of
// a process that dies.
func (v Vault) Lock(patience time.Duration) (unlock func(), err error) {
	return v.lock(context.Background(), "lock", patience)
}

// LockSync makes this process the only one that syncs with the team's server. It is taken before Lock.
func (v Vault) LockSync(ctx context.Context) (unlock func(), err error) {
	return v.lock(ctx, "sync.lock", 5*time.Minute)
}

// QueueSync takes the one place in line for LockSync. It fails with ErrBusy if that is taken.
func (v Vault) QueueSync(ctx context.Context) (leave func(), err error) {
	return v.lock(ctx, "next-sync.lock", time.Second)
}

func (v Vault) lock(ctx context.Context, name string, patience time.Duration) (unlock func(), err error) {
	path := v.State(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, disk.Explain(err)
	}
	lock := flock.New(path, flock.SetPermissions(disk.Private), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%w at %s: wait for it to finish, then try again", ErrBusy, v.Home)
	} else if err != nil {
		return nil, disk.Explain(err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Marker is the file that changes whenever the store does. Servers watch it.
func (v Vault) Marker() string { return v.State("changed") }

// Touch changes the marker.
func (v Vault) Touch() {
	// The write that it announces is already safe, so a failure only delays a server's refresh.
	_ = os.WriteFile(v.Marker(), strconv.AppendInt(nil, time.Now().UnixNano(), 10), disk.Private)
}
