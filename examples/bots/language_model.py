"""A language model at the table. Give `LanguageModelBot` your own function from a prompt to its completion.

A match copies the bot for each seat, with any chat history that your function keeps in an object or a closure.

Run as a script, it plays a Hugging Face chat model on this machine, which needs `pip install transformers torch`:

    python examples/bots/language_model.py --hands 20
"""

import argparse
import copy
import re
from collections.abc import Callable
from types import CellType, FunctionType
from typing import Any

import omaha_agents
from omaha_env import View

PROMPT = "You are playing poker.\n\n{table}\n\nAnswer with one legal move and nothing else."
NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
SIZE = rf"(?:{NUMBER} ?(?:bb|%(?: pot)?|x pot)?|(?:\d/\d|\d?\.\d+|half)[ -]pot|pot|min|max|all[- ]in)"
# A size counts only if the phrase ends with it, so that "bet 3 times the pot" is not 3 chips.
END = r"(?=\s*(?:$|[^\w\s%/+-]|(?:for|with|to|and|as|since|here|now|on|in|into)\b))"
MOVE = re.compile(rf"\b(?:(?:bet|raise)(?: to)? {SIZE}(?![.,]\d){END}|(?:fold|check|call|all[- ]in|bet|raise)\b)")
SPELLINGS = {r" ?(?:big blinds?|bbs)\b": "bb", r" ?percent\b": "%", r"\b(?:of )?the |\bof | chips?\b|[$*`\"]": ""}
SPELLINGS |= {r"\b(fold|check|call|bet)t?ing\b": r"\1", r"\braising\b": "raise", r"\ball in all\b": ""}
# A clause makes a move only if it comes to it at once, unlike "tough call" or "I refuse to fold".
LEAD = r"i|i.ll|i.m|i.d|am|will|shall|should|must|think|just|then|and|now|let.s|go|going|choose|decide|to|my|move|is"
MAKES_MOVE = re.compile(rf"\W*(?:(?:{LEAD})\W+)*{MOVE.pattern}")
CLAUSE_END = re.compile(r"(?<=\?)|[.,](?!\d)|[;:!\n]|\b(?:so|but|because)\b")
# A clause with one of these weighs a move, or tells of somebody else's.
ASIDE = re.compile(
    r"\b(?:not|no|never|cannot|too|if|than|instead|could|might|would|he|she|they|opponent|villain)\b|n.t\b|\?"
)


def read_move(reply: str) -> str:
    """The move that is a reply's first line, or else the only one that it makes. Any other reply is left as it is."""
    text = reply.lower().strip()
    for written, meant in SPELLINGS.items():
        text = re.sub(written, meant, text)
    if MOVE.fullmatch(first_line := text.partition("\n")[0].strip(" .!")):
        return first_line
    clauses = [clause for clause in CLAUSE_END.split(text) if MAKES_MOVE.match(clause) and not ASIDE.search(clause)]
    moves = {move for clause in clauses for move in MOVE.findall(clause)}
    return moves.pop() if len(moves) == 1 else reply


class LanguageModelBot:
    def __init__(self, complete: Callable[[str], str]) -> None:
        self.complete = complete

    def decide(self, view: View) -> str:
        """A reply with no clear move counts as a slip."""
        return read_move(self.complete(PROMPT.format(table=view.text)))

    def __deepcopy__(self, memo: dict[int, Any]) -> "LanguageModelBot":
        """Python's own copy of a function is the function itself, whose history would then serve every seat."""
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        if isinstance(old := self.complete, FunctionType) and old.__closure__:
            kept = [cell.cell_contents for cell in old.__closure__]
            cells = tuple(CellType(copy.deepcopy(each, memo) if type(each) in (list, dict) else each) for each in kept)
            twin.complete = FunctionType(old.__code__, old.__globals__, None, old.__defaults__, cells)
            twin.complete.__kwdefaults__ = old.__kwdefaults__
        return twin


def local_model(name: str) -> Callable[[str], str]:
    from transformers import pipeline

    chat = pipeline("text-generation", name)

    def complete(prompt: str) -> str:
        # The reply is begun for it, since a small model otherwise explains the rules.
        messages = [{"role": "user", "content": prompt}, {"role": "assistant", "content": "My move: I"}]
        return chat(messages, max_new_tokens=8, do_sample=False)[0]["generated_text"][-1]["content"]

    return complete


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--against", default="equity")
    parser.add_argument("--hands", type=int, default=20)
    arguments = parser.parse_args()
    agents = {arguments.model: LanguageModelBot(local_model(arguments.model)), arguments.against: arguments.against}
    result = omaha_agents.match(agents, "plo", arguments.hands, on_illegal="check-or-fold")
    print(result)
    print(f"{result.agents[0].slips} of its answers were no legal move.")
    print(result.largest_pots[0].hand)


if __name__ == "__main__":
    main()
