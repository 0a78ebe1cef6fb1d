//! What lies between a server and its callers.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::time::Duration;

use super::support::{Daemon, PASSWORD, Server, doubling, in_manual};
use crate::support::{Ran, eventually};

#[test]
fn the_nginx_example_serves_with_tls() {
    let league = doubling();
    // The system gives out no port this low, so another test cannot get it before nginx starts.
    let port = (20_000..30_000).find(|&it| TcpListener::bind(("127.0.0.1", it)).is_ok()).unwrap();
    let url = format!("https://localhost:{port}");
    let server = Server::start(&league, &["--public-url", &url]);
    let certify = |more: &str| {
        let common = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
        let arguments = Vec::from_iter(common.split(' ').chain(more.split(' ')));
        Ran::of(&mut league.command_of("openssl", &arguments)).says(0, &[]);
    };
    certify("-subj /CN=authority -keyout ca.key -out ca.pem");
    certify(
        "-subj /CN=localhost -keyout golf.key -out golf.pem -CA ca.pem -CAkey ca.key \
         -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
    );
    let example = (in_manual("nginx").replace("443", &format!("127.0.0.1:{port}")))
        .replace("/etc/ssl/", "")
        .replace("http://127.0.0.1:8080", &server.url);
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path {it};"))
        .concat();
    let alone = "daemon off; master_process off; pid pid; error_log stderr notice; events {}";
    league.write("nginx.conf", format!("{alone} http {{ access_log off; {folders} {example} }}"));
    let mut nginx = Command::new(which::which("nginx").unwrap_or("/usr/sbin/nginx".into()));
    nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(&league.root);
    let _nginx = Daemon::start(&mut nginx, "event method");
    eventually("nginx listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());

    let account = league.write("a.js", "n=>n*2").json(&["account", "add", "Ann"]);
    let mut submit = league.command(&["submit", "a.js", "-c", "double", "--server", &url]);
    submit.env("JUDGE_TOKEN", account["token"].as_str().unwrap());
    Ran::of(&mut submit).says(2, &["certificate"]);
    Ran::of(submit.env("SSL_CERT_FILE", "ca.pem")).says(0, &["accepted"]);
    assert!(account["link"].as_str().unwrap().starts_with(&url));
    let script = "import ssl, sys, urllib.request as r
tls = r.HTTPSHandler(context=ssl.create_default_context(cafile='ca.pem'))
browser = r.build_opener(tls, r.ProxyHandler({}), r.HTTPCookieProcessor())
print(browser.open(r.Request(sys.argv[1], sys.argv[2].encode(), {'Origin': sys.argv[3]})).read())";
    let (link, form) = (account["link"].as_str().unwrap(), format!("password={PASSWORD}"));
    Ran::of(&mut league.command_of("python3", &["-c", script, link, &form, &url]))
        .says(0, &[r#"data-account="Ann""#]);
}

#[test]
fn a_server_on_this_machine_is_not_called_through_a_proxy() {
    let league = doubling();
    let (server, proxy) = (Server::start(&league, &[]), TcpListener::bind("127.0.0.1:0").unwrap());
    let token = league.write("a.js", "n=>n*2").json(&["account", "add", "Ann"])["token"].take();
    let mut check = league.command(&["check", "a.js", "-c", "double", "--server", &server.url]);
    check.env("JUDGE_TOKEN", token.as_str().unwrap()).env_remove("NO_PROXY").env_remove("no_proxy");
    let address = format!("http://{}", proxy.local_addr().unwrap());
    drop(proxy);
    Ran::of(check.env("HTTPS_PROXY", &address).env("ALL_PROXY", &address)).says(0, &["accepted"]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn idle_and_half_sent_connections_are_dropped() {
    let league = doubling();
    let server = Server::start(&league, &[]);
    let form =
        "POST /signin HTTP/1.1\r\nHost: a\r\nContent-Type: application/x-www-form-urlencoded";
    let half_a_body = format!("{form}\r\nContent-Length: 99\r\n\r\nname=");
    let all =
        ["", "GET / HT", "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n", &half_a_body].map(|sent| {
            let mut stream = TcpStream::connect(server.url.replace("http://", "")).unwrap();
            stream.write_all(sent.as_bytes()).unwrap();
            stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
            (sent, stream)
        });
    for (sent, mut stream) in all {
        stream.read_to_end(&mut Vec::new()).expect(sent);
    }
}

#[test]
fn a_toolchain_that_the_path_lacks_is_noticed() {
    let league = doubling();
    league.write("solutions/double/Ann.rs", "|n|n*2");
    let mut serve = league.command(&["serve", "--listen", "127.0.0.1:0"]);
    Daemon::start(serve.env("PATH", league.outside("tmp")), "Rust");
}

#[test]
fn every_route_of_the_api_lists_its_400_and_401() {
    let league = doubling();
    let described = Server::start(&league, &[]).stranger().get("/api/openapi.json").json();
    let routes = described["paths"].as_object().unwrap().iter().filter(|it| it.0 != "/healthz");
    let calls = Vec::from_iter(routes.flat_map(|it| it.1.as_object().unwrap().values()));
    assert!(calls.len() >= 7);
    assert!(
        calls.iter().all(|it| ["400", "401"].iter().all(|code| it["responses"][code].is_object()))
    );
}
