//! A real nginx with `limit_req`, on loopback, and a reqwest client of it.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use retry_core::http::CheckStatus;
use retry_core::{Verdict, transient};
use tempfile::TempDir;

use crate::model::api::{Endpoint, Error};
use crate::process;

/// Unpacks Debian's package into the target directory. Installing it for the system would start a
/// server on every interface.
pub fn install() -> Result<PathBuf> {
    let root = process::target_directory()?.join("nginx");
    let program = root.join("usr/sbin/nginx");
    if !program.exists() {
        let downloads = tempfile::tempdir()?;
        process::output(
            Command::new("apt-get").args(["download", "nginx"]).current_dir(&downloads),
        )
        .context("cannot download nginx; has `apt-get update` run?")?;
        let package = fs::read_dir(&downloads)?.next().context("nothing was downloaded")??;
        process::output(Command::new("dpkg-deb").arg("--extract").arg(package.path()).arg(&root))?;
    }
    Ok(program)
}

/// It stops when this is dropped.
pub struct Nginx {
    process: Child,
    address: SocketAddr,
    client: reqwest::Client,
    requests: AtomicU32,
    _directory: TempDir,
}

impl Nginx {
    pub fn start(rate: u32, burst: u32) -> Result<Self> {
        let directory = tempfile::tempdir()?;
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let config = directory.path().join("nginx.conf");
        fs::write(&config, self::config(address, rate, burst))?;
        let client =
            reqwest::Client::builder().no_proxy().timeout(Duration::from_secs(30)).build()?;

        let mut command = Command::new(install()?);
        command.args(["-e", "stderr", "-p"]).arg(directory.path()).arg("-c").arg(config);
        let process = command.spawn()?;
        let nginx = Self { process, address, client, requests: 0.into(), _directory: directory };
        for _ in 0..100 {
            if TcpStream::connect(address).is_ok() {
                return Ok(nginx);
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        bail!("nginx does not listen on {address}")
    }

    pub fn requests(&self) -> u32 {
        self.requests.load(Relaxed)
    }
}

impl Endpoint for Nginx {
    async fn request(&self) -> Result<(), Error> {
        self.requests.fetch_add(1, Relaxed);
        let response = self.client.get(format!("http://{}/", self.address)).send().await;
        let response = response.expect("nginx answers");
        match response.check_status().map_err(|error| transient(&error)) {
            Ok(_) => Ok(()),
            Err(Verdict::After(hint)) => Err(Error::Refused(hint)),
            Err(verdict) => panic!("nginx failed other than by its limit: {verdict:?}"),
        }
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// `empty_gif` answers after `limit_req` has run, which `return` would not.
fn config(address: SocketAddr, rate: u32, burst: u32) -> String {
    format!(
        "daemon off;
        master_process off;
        pid nginx.pid;
        error_log stderr crit;
        events {{}}
        http {{
            access_log off;
            client_body_temp_path temp;
            proxy_temp_path temp;
            fastcgi_temp_path temp;
            uwsgi_temp_path temp;
            scgi_temp_path temp;
            limit_req_zone $binary_remote_addr zone=api:1m rate={rate}r/s;
            server {{
                listen {address};
                limit_req zone=api burst={burst} nodelay;
                limit_req_status 429;
                add_header Retry-After 1 always;
                location / {{ empty_gif; }}
            }}
        }}"
    )
}
