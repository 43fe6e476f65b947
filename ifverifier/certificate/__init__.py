"""The envelope of a certificate. docs/certificate.md describes its bytes."""
