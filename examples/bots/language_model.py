"""A language model at the table. Give `LanguageModelBot` your own function from a prompt to its completion.

Run as a script, it plays a Hugging Face chat model on this machine, which needs `pip install transformers torch`:

    python examples/bots/language_model.py --hands 20
"""

import argparse
import re
from collections.abc import Callable

import omaha_agents
from omaha_env import View

PROMPT = "You are playing poker.\n\n{table}\n\nAnswer with one legal move and nothing else."
MOVE = re.compile(r"\b(?:fold|check|call|all[- ]in|(?:bet|raise)(?: to)? \d+)", re.IGNORECASE)


class LanguageModelBot:
    def __init__(self, complete: Callable[[str], str]) -> None:
        self.complete = complete

    def decide(self, view: View) -> str:
        """The first move in the reply. A reply with none goes back as it is, and so counts as a slip."""
        reply = self.complete(PROMPT.format(table=view.text))
        return found[0] if (found := MOVE.search(reply)) else reply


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
