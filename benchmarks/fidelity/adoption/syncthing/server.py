"""Syncthing with no peers and no discovery, and a colleague's folder."""

KEY = "throwaway-key-1"
SETTINGS = """\
<configuration version="51">
  <gui enabled="true" tls="false"><address>127.0.0.1:{port}</address><apikey>{key}</apikey></gui>
  <options>
    <listenAddress>tcp://127.0.0.1:0</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <urAccepted>-1</urAccepted>
    <crashReportingEnabled>false</crashReportingEnabled>
  </options>
</configuration>
"""


def start(host):
    port = host.port()
    (host.dir / "config.xml").write_text(SETTINGS.format(port=port, key=KEY))
    program = host.conda("syncthing=2.0.15") / "bin/syncthing"
    host.spawn(program, "serve", "--home", host.dir, "--no-browser", "--no-upgrade")
    url, headers = f"http://127.0.0.1:{port}/rest/config", {"X-API-Key": KEY}
    host.wait_for(f"{url}/folders", headers=headers)
    host.send("POST", f"{url}/folders", json={"id": "legacy", "path": "~/old"}, headers=headers)
    return {"SYNCTHING_URL": url, "SYNCTHING_KEY": KEY}
