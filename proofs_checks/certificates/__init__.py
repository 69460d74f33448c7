"""Certificates and their checker: for every n, and for every weight function at one n."""

import sys

from exact import terms

# The checker's `terms.py` is a link to this module, so that a copy of its folder stands alone.
# Within partlab the two must be one module, or there would be two types of term.
sys.modules[f"{__name__}.checker.terms"] = terms

from proofs_checks.certificates.checker import InvalidCertificate, check_certificate
from proofs_checks.certificates.closed_forms import certify
from proofs_checks.certificates.documents import Certificate, ClosedForm, Counterexample
from proofs_checks.certificates.lean.notation import NoExport

__all__ = [
    "Certificate",
    "ClosedForm",
    "Counterexample",
    "InvalidCertificate",
    "NoExport",
    "certify",
    "check_certificate",
]
