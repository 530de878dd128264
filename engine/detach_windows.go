package engine

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached asks for a hidden console, since with none each git that it runs would open a window.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
