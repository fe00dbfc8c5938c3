// Tailnet is Tailscale's side of a Funnel, on loopback: its own test control server and DERP server, and a relay.
//
//	tailnet STATE_FOLDER DOMAIN
//
// It prints the control server's URL once all three are ready. POST /rename?to=NAME there renames this computer.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"testing"

	"tailscale.com/client/local"
	"tailscale.com/ipn/ipnstate"
	"tailscale.com/tailcfg"
	"tailscale.com/tsnet"
	"tailscale.com/tstest/integration"
	"tailscale.com/tstest/integration/testcontrol"
	"tailscale.com/types/logger"
	"tailscale.com/util/must"
)

// outsideTest is as much of a test as RunDERPAndSTUN needs.
type outsideTest struct{ testing.TB }

func (outsideTest) Helper()                           {}
func (outsideTest) Cleanup(func())                    {}
func (outsideTest) Logf(string, ...any)               {}
func (outsideTest) Fatal(args ...any)                 { log.Fatal(args...) }
func (outsideTest) Fatalf(format string, args ...any) { log.Fatalf(format, args...) }

// computer asks tailscaled who it is now. The control server also keeps the nodes of earlier logins, under the same name.
func computer(ctx context.Context) (*ipnstate.PeerStatus, error) {
	status, err := new(local.Client).StatusWithoutPeers(ctx)
	if err != nil {
		return nil, err
	}
	return status.Self, nil
}

func main() {
	folder, domain := os.Args[1], os.Args[2]
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	control := &testcontrol.Server{
		ExplicitBaseURL: "http://" + listener.Addr().String(),
		DERPMap:         integration.RunDERPAndSTUN(outsideTest{}, logger.Discard, "127.0.0.1"),
		MagicDNSDomain:  domain,
		DNSConfig:       &tailcfg.DNSConfig{Proxied: true},
		AllOnline:       true,
		Logf:            logger.Discard,
	}
	http.Handle("/", control)
	http.HandleFunc("POST /rename", func(_ http.ResponseWriter, request *http.Request) {
		node := control.Node(must.Get(computer(request.Context())).PublicKey)
		node.Name = request.FormValue("to") + "." + domain + "."
		control.UpdateNode(node)
	})
	go func() { log.Fatal(http.Serve(listener, nil)) }()

	relay := &tsnet.Server{Dir: folder, Hostname: "relay", ControlURL: control.BaseURL(), UserLogf: logger.Discard}
	status := must.Get(relay.Up(context.Background()))
	// Tailscale's own relays are such peers.
	control.SetUnsignedPeerAPIOnly(status.Self.PublicKey, true)

	internet := must.Get(net.Listen("tcp", "127.0.0.1:443"))
	fmt.Println(control.BaseURL())
	for {
		go pass(relay, must.Get(internet.Accept()))
	}
}
