//! TLS for servers on loopback.

use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};

pub fn install_provider() {
    // Fails when another test has installed it already.
    #[allow(deprecated, reason = "ring builds much faster than aws-lc")]
    let _ = ring::default_provider().install_default();
}

/// An acceptor that offers no protocol by ALPN, and its self-signed certificate as PEM.
pub fn acceptor() -> (TlsAcceptor, String) {
    install_provider();
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let certificate = identity.cert.pem();
    let provider = CryptoProvider::get_default().unwrap().clone();
    let config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.into()], identity.signing_key.into())
        .unwrap();
    (TlsAcceptor::from(Arc::new(config)), certificate)
}
