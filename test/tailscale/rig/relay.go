package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"tailscale.com/tsnet"
)

// Every caller seems to come from this address, which is set aside for documentation. It is never dialled.
const callerAddress = "203.0.113.7:50000"

// pass carries a caller's bytes to the computer, still under TLS. If the computer serves no Funnel, it hangs up.
func pass(relay *tsnet.Server, caller net.Conn) {
	defer caller.Close()
	ingress, host, err := dialComputer(relay)
	if err != nil {
		return
	}
	defer ingress.Close()

	request, _ := http.NewRequest("POST", "http://"+ingress.RemoteAddr().String()+"/v0/ingress", nil)
	request.Header.Set("Tailscale-Ingress-Src", callerAddress)
	request.Header.Set("Tailscale-Ingress-Target", host+":443")
	request.Write(ingress)
	answers := bufio.NewReader(ingress)
	response, err := http.ReadResponse(answers, request)
	if err != nil || response.StatusCode != http.StatusSwitchingProtocols {
		return
	}
	go func() {
		io.Copy(ingress, caller)
		ingress.Close()
	}()
	io.Copy(caller, answers)
}

// dialComputer connects to the computer's peer API over the tailnet, and gives the computer's name too.
func dialComputer(relay *tsnet.Server) (net.Conn, string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	self, err := computer(ctx)
	if err != nil {
		return nil, "", err
	}
	for _, url := range self.PeerAPIURL {
		// A relay may reach only the IPv6 address.
		if strings.Contains(url, "[") {
			conn, err := relay.Dial(ctx, "tcp", strings.TrimPrefix(url, "http://"))
			return conn, strings.TrimSuffix(self.DNSName, "."), err
		}
	}
	return nil, "", errors.New("the computer is not on the tailnet")
}
