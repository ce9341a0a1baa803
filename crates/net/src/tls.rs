//! Whom we trust: the system's authorities, or those in `SSL_CERT_FILE` and `SSL_CERT_DIR`.

use std::sync::{Arc, LazyLock};

use rustls::{ClientConfig, RootCertStore, crypto::CryptoProvider, pki_types::CertificateDer};
use ureq::tls::{Certificate, TlsConfig};

static ROOTS: LazyLock<Vec<CertificateDer>> =
    LazyLock::new(|| rustls_native_certs::load_native_certs().certs);

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but the alternative takes minutes to compile"
)]
fn provider() -> Arc<CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

pub fn for_http() -> TlsConfig {
    let roots = ROOTS.iter().map(|root| Certificate::from_der(root));
    TlsConfig::builder().root_certs(roots.into()).unversioned_rustls_crypto_provider(provider()).build()
}

pub fn for_socket() -> Result<Arc<ClientConfig>, rustls::Error> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(ROOTS.iter().cloned());
    let builder = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?;
    Ok(builder.with_root_certificates(roots).with_no_client_auth().into())
}
