"""What the page of a best response has beyond that of a match."""

from typing import Any

from omaha_agents.exploiting import ExploitResult
from omaha_agents.reports import exploits as wording
from omaha_agents.reports.replays import replay_of


def findings_of(result: ExploitResult) -> dict[str, Any]:
    tables = wording.tables_of(result) if result.found else {}
    return {
        "exploit": result,
        "exploit_wording": wording,
        "sources": tables,
        "largest_source": max((abs(row.bb_per_100) for rows in tables.values() for row in rows), default=0) or 1,
        "leak_replays": [
            replay_of(
                leak.example.hand, leak.example.names, f"Leak {place}", f"hand {leak.example.number:,}", move=leak.move
            )
            for place, leak in enumerate(result.leaks, 1)
        ],
    }
