"""What a user's type checker must accept, and refuse. mypy reports an ignore that is not needed."""

from pathlib import Path
from typing import TYPE_CHECKING

from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

import malleus

library = malleus.Library(Path("globins.afa"))
profile: malleus.Profile = library["globins"]
best: malleus.Hit = malleus.search([profile], ["hemoglobins.fa"], evalue=1e-5, best=True)[0]
rows: list[malleus.Aligned] = malleus.align(profile, profile.emit(2), mode="glocal")[:1]
bits: list[float] = [score.bits for score in malleus.score(library, [SeqRecord(Seq("MKVLE"), "a")])]
names: list[str] = [score.sequence for score in malleus.score(profile, {"a": "MKVLE"})]

if TYPE_CHECKING:
    malleus.search(profile, "a.fa", cutoff="gathering")  # type: ignore[arg-type]
    malleus.search(profile, 1)  # type: ignore[arg-type]
    wrong: str = best.evalue  # type: ignore[assignment]
