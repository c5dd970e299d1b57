"""The authority's check of a signed contract."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from cryptography import x509

from icssim.base.files import PathLike
from icssim.base.notes import Note, Weight, texts
from icssim.realcrypto.contract.certificates import RefusalError, check_parties, check_periods
from icssim.realcrypto.contract.chain import LINK_BYTES, ChainContract, ChainTerms
from icssim.realcrypto.contract.dates import parse_moment
from icssim.realcrypto.contract.signed import SignedContract, Terms, from_unix_ms, iso_date
from icssim.realcrypto.contract.submitted import hash_contract, read_authority, read_signed_contract
from icssim.reports.answer import Answer
from icssim.reports.sections import Facts, Notes, Section
from icssim.signers import PublicKey, is_weak

Verdict = Literal["valid", "incomplete", "expired", "refused"]


@dataclass(frozen=True)
class Settlement(Answer):
    """A verdict. A refused contract has no level, prolongations or date, as nothing in it is proven."""

    verdict: Verdict
    reason: str
    at: datetime
    level: int | None = None
    prolongations: int | None = None
    holds_until: datetime | None = None
    notes: tuple[str, ...] = ()
    """The texts of `_notes`."""
    _notes: tuple[Note, ...] = field(default=(), repr=False, compare=False)

    @property
    def valid(self) -> bool:
        return self.verdict == "valid"

    def __bool__(self) -> bool:
        # Otherwise `if settle(...)` would accept a forgery.
        return self.valid

    def _sections(self) -> list[Section]:
        lines = [f"{self.verdict.capitalize()}: {self.reason}."]
        if self.holds_until:
            tense = "held" if self.verdict == "expired" else "holds"
            lines.append(
                f"Level {self.level} of {self.prolongations}, {tense} until {iso_date(self.holds_until)}"
            )
        lines.append(f"Checked at {iso_date(self.at)}")
        return [Facts(lines), Notes(self._notes)]

    def to_dict(self) -> dict[str, Any]:
        return {
            "valid": self.valid,
            "verdict": self.verdict,
            "reason": self.reason,
            "level": self.level,
            "prolongations": self.prolongations,
            "holds_until": self.holds_until and iso_date(self.holds_until),
            "at": iso_date(self.at),
            "notes": list(self.notes),
        }


def settle(
    signed: PathLike, *, contract: PathLike, authority: PathLike, at: str | datetime | None = None
) -> Settlement:
    """Check the certificates, a signature from every party, and the expiry, now or `at` another time.

    A contract is valid only with the agreed last level from every party. A file that cannot be read as
    what it should be raises InputError; everything else gets a verdict.
    """
    moment = datetime.now(UTC) if at is None else parse_moment(at)
    submitted = read_signed_contract(signed)
    contract_sha256, root = hash_contract(contract), read_authority(authority)
    try:
        if submitted.contract_sha256 != contract_sha256:
            raise RefusalError(f"{contract} is not, byte for byte, the contract that was signed")
        return _judge(submitted, root, moment)
    except RefusalError as refusal:
        return Settlement("refused", str(refusal), moment)


def _judge(
    submitted: SignedContract | ChainContract, authority: x509.Certificate, at: datetime
) -> Settlement:
    certificates, keys = check_parties(submitted.certificates, authority)
    _check_signers([signature.signer for signature in submitted.signatures], len(keys))
    if isinstance(submitted, ChainContract):
        expiries = _check_chains(submitted, certificates, keys)
    else:
        expiries = _check_signatures(submitted, certificates, keys)
    level, agreed = min(signature.level for signature in submitted.signatures), submitted.prolongations
    until = from_unix_ms(min(expiries))
    verdict: Verdict
    if at > until:
        verdict, reason = "expired", "its time has run out"
    else:
        check_periods(certificates, authority, at)
        verdict, reason = "valid", f"all {len(keys)} parties have signed the last level"
        if level < agreed:
            verdict, reason = "incomplete", _shortfall(submitted)
    weak = sorted({key.algorithm for key in keys if is_weak(key.algorithm)})
    caution = "is weak, for measurement only: its signatures prove little."
    notes = tuple(Note("weak-key", "protocol", f"{name} {caution}", Weight.DECISIVE) for name in weak)
    return Settlement(verdict, reason, at, level, agreed, until, tuple(texts(notes)), notes)


def _shortfall(submitted: SignedContract | ChainContract) -> str:
    agreed = submitted.prolongations
    if isinstance(submitted, ChainContract):
        # Whoever holds a link can derive the lower ones, so a low link says nothing about its signer.
        return f"the signatures and links are genuine, but do not all reach level {agreed}"
    short = [str(one.signer) for one in submitted.signatures if one.level < agreed]
    who = f"user{'s' * (len(short) > 1)} {', '.join(short)}"
    return f"the signatures are genuine, but below level {agreed} from {who}"


def _check_signers(signers: list[int], parties: int) -> None:
    users = range(1, parties + 1)
    for signer in signers:
        if signer not in users:
            raise RefusalError(f"user {signer} has signed, but her certificate is missing")
        if signers.count(signer) > 1:
            raise RefusalError(f"user {signer} is among the signers more than once")
    for user in users:
        if user not in signers:
            raise RefusalError(f"the signature of user {user} is missing")


def _check_signatures(
    submitted: SignedContract, certificates: list[x509.Certificate], keys: list[PublicKey]
) -> list[int]:
    """Returns the expiry of each signature."""
    terms = Terms.of(submitted.contract_sha256, certificates, submitted.prolongations)
    for signer, level, expires, value in submitted.signatures:
        if not keys[signer - 1].verify(value, terms.statement(signer, level, expires)):
            raise RefusalError(
                f"the signature of user {signer} does not match this contract, these parties, its level "
                "and its date"
            )
        if not 1 <= level <= submitted.prolongations:
            raise RefusalError(f"user {signer} has signed level {level}, which was never agreed")
    return [signature.expires_unix_ms for signature in submitted.signatures]


def _check_chains(
    submitted: ChainContract, certificates: list[x509.Certificate], keys: list[PublicKey]
) -> list[int]:
    """Returns the expiry of each link."""
    expiries = submitted.expiries_unix_ms
    if len(expiries) != submitted.prolongations:
        raise RefusalError(f"there are {len(expiries)} expiry dates for {submitted.prolongations} levels")
    terms = ChainTerms.of(submitted.contract_sha256, certificates, expiries)
    for signer, level, link, signature, _ in submitted.signatures:
        if not 1 <= level <= submitted.prolongations:
            raise RefusalError(
                f"the link of user {signer} is claimed for level {level}, which was never agreed"
            )
        end = terms.descend(signer, level, link, level - 1)[-1]
        if len(link) != LINK_BYTES or not keys[signer - 1].verify(signature, terms.statement(signer, end)):
            raise RefusalError(
                f"the link and the signature of user {signer} do not match this contract, these parties, "
                "their level and the dates"
            )
    return [expiries[link.level - 1] for link in submitted.signatures]
