//go:build linux

package cmd

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"
	"github.com/rogpeppe/go-internal/testscript"
)

const privateBus = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

const (
	secretsPath    = dbus.ObjectPath("/org/freedesktop/secrets")
	collectionPath = secretsPath + "/aliases/default"
	itemPath       = secretsPath + "/item"
	noPrompt       = dbus.ObjectPath("/")
)

// secretService is a Secret Service with room for one secret, which it keeps in a file.
// It is locked while <file>.locked exists.
type secretService struct {
	file string
	mu   sync.Mutex
}

type busSecret struct {
	Session           dbus.ObjectPath
	Parameters, Value []byte
	ContentType       string
}

func (s *secretService) OpenSession(string, dbus.Variant) (dbus.Variant, dbus.ObjectPath, *dbus.Error) {
	return dbus.MakeVariant(""), secretsPath, nil
}

func (s *secretService) Unlock(objects []dbus.ObjectPath) ([]dbus.ObjectPath, dbus.ObjectPath, *dbus.Error) {
	if _, err := os.Stat(s.file + ".locked"); err == nil {
		return nil, noPrompt, nil
	}
	return objects, noPrompt, nil
}

func (s *secretService) CreateItem(_ map[string]dbus.Variant, secret busSecret, _ bool) (dbus.ObjectPath, dbus.ObjectPath, *dbus.Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = os.WriteFile(s.file, secret.Value, 0o600)
	return itemPath, noPrompt, nil
}

func (s *secretService) SearchItems(map[string]string) ([]dbus.ObjectPath, *dbus.Error) {
	return []dbus.ObjectPath{itemPath}, nil
}

func (s *secretService) GetSecret(session dbus.ObjectPath) (busSecret, *dbus.Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	value, _ := os.ReadFile(s.file)
	return busSecret{Session: session, Value: value}, nil
}

func (s *secretService) Delete() (dbus.ObjectPath, *dbus.Error) {
	_ = os.Remove(s.file)
	return noPrompt, nil
}

func init() {
	scriptCommands["bus"] = startBus
	scriptCommands["keyring"] = startKeyring
}

// bus starts a session bus of the script's own, which can start no service.
func startBus(ts *testscript.TestScript, _ bool, _ []string) {
	settings := filepath.Join(ts.Getenv("FAKE"), "bus.conf")
	ts.Check(os.WriteFile(settings, []byte(privateBus), 0o600))
	daemon := exec.Command("dbus-daemon", "--config-file", settings, "--print-address", "--nofork")
	out, err := daemon.StdoutPipe()
	ts.Check(err)
	ts.Check(daemon.Start())
	ts.Defer(func() {
		_ = daemon.Process.Signal(os.Interrupt)
		_ = daemon.Wait()
	})
	address, err := bufio.NewReader(out).ReadString('\n')
	ts.Check(err)
	ts.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))
	ts.Setenv("PARECER_KEYRING", "")
}

// keyring puts a secretService, with the file $FAKE/keyring, on that bus.
func startKeyring(ts *testscript.TestScript, _ bool, _ []string) {
	bus, err := dbus.Connect(ts.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	ts.Check(err)
	ts.Defer(func() { _ = bus.Close() })
	service := &secretService{file: filepath.Join(ts.Getenv("FAKE"), "keyring")}
	for path, name := range map[dbus.ObjectPath]string{secretsPath: "Service", collectionPath: "Collection", itemPath: "Item"} {
		ts.Check(bus.Export(service, path, "org.freedesktop.Secret."+name))
	}
	_, err = bus.RequestName("org.freedesktop.secrets", 0)
	ts.Check(err)
}
