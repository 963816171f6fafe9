package keyring

import (
	"slices"

	"github.com/godbus/dbus/v5"
)

// present reports whether the session has a Secret Service. Servers, WSL and containers often have none.
func present() bool {
	// The library's own connection would start a bus where there is none, and leave it running.
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return false
	}
	defer func() { _ = bus.Close() }()
	if err := bus.Auth(nil); err != nil {
		return false
	}
	if err := bus.Hello(); err != nil {
		return false
	}
	for _, list := range []string{"org.freedesktop.DBus.ListNames", "org.freedesktop.DBus.ListActivatableNames"} {
		var names []string
		if err := bus.BusObject().Call(list, 0).Store(&names); err != nil {
			return false
		}
		if slices.Contains(names, "org.freedesktop.secrets") {
			return true
		}
	}
	return false
}
