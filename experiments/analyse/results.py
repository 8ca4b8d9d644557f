"""Everything that a result folder holds, and what follows from it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from experiments.analyse.curves import Curves, curves_of
from experiments.analyse.growth import name_growth
from experiments.analyse.summary import summarize
from experiments.store.manifest import Manifest, read_manifest
from experiments.store.reading import R, read_rows
from experiments.store.rows import RECORDED, Family, Growth, Probe, Row, Sample, Status, Summary
from solvers.game import InputError


@dataclass(frozen=True)
class Results:
    manifest: Manifest
    tables: dict[type[Row], list[Any]]
    warnings: tuple[str, ...] = ()

    @classmethod
    def read(cls, folder: Path) -> Self:
        manifest = read_manifest(folder)
        warnings: list[str] = []
        for name in (Sample.FILE, Probe.FILE):
            if manifest.ended and not (folder / name).exists():
                raise InputError(f"{folder / name} is missing; put it back")
        present = [kind for kind in RECORDED if (folder / kind.FILE).exists()]
        tables = {kind: read_rows(folder, kind, warnings.append) for kind in present}
        if manifest.samples is not None and manifest.samples != len(tables.get(Sample, [])):
            warnings.insert(
                0, f"{Sample.FILE} had {manifest.samples} rows; rows were added or lost"
            )
        return cls(manifest, tables, tuple(warnings))

    def rows(self, kind: type[R]) -> list[R]:
        return self.tables.get(kind, [])

    @cached_property
    def curves(self) -> dict[str, Curves]:
        names = [entrant.name for entrant in self.manifest.solvers]
        names += sorted({sample.solver for sample in self.rows(Sample)} - set(names))
        return {name: curves_of(name, self.rows(Sample), self.rows(Probe)) for name in names}

    @cached_property
    def growth(self) -> dict[str, Growth]:
        claims = {entrant.name: entrant.claimed for entrant in self.manifest.solvers}
        return {name: name_growth(c, claims.get(name, "")) for name, c in self.curves.items()}

    @cached_property
    def summary(self) -> list[Summary]:
        return list(summarize(list(self.curves.values()), self.rows(Sample)))

    @cached_property
    def failures(self) -> list[Sample | Probe]:
        """The failed samples, and the faults that only a probe met."""
        samples = [s for s in self.rows(Sample) if s.status not in (Status.OK, Status.SKIPPED)]
        seen = {(sample.solver, sample.status) for sample in samples}
        faults = [p for p in self.rows(Probe) if p.status.is_fault]
        return [*samples, *(p for p in faults if (p.solver, p.status) not in seen)]

    def extrapolate(self, solver: str, n: int) -> float:
        """The seconds that an exponential solver would take for 1..n, from its last timing on."""
        times, growth = self.curves[solver].fastest, self.growth[solver]
        assert growth.family is Family.EXPONENTIAL
        assert growth.rate is not None
        last = max(times)
        return float(times[last] * growth.rate ** (n - last))
