"""Random sequences of ordinary actions on whole characters, each followed by an export.

Each must end in files that the renderer draws as the viewport did, or in a message that names the cause, and the export
must leave the scene as it was. WOLFMODEL_SEQUENCES sets how many are run, and WOLFMODEL_FIRST_SEED the first of them.
"""

import os

import pytest
from support import habits, sequences
from support.differences import differences, in_viewport

FIRST_SEED = int(os.environ.get("WOLFMODEL_FIRST_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("WOLFMODEL_SEQUENCES", "28")))


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return sequences.write_games(tmp_path_factory.mktemp("games"))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_game_draws_what_the_viewport_did_or_a_message_says_why_not(seed, games, tmp_path):
    subjects = list(sequences.SUBJECTS)
    sequence = sequences.Sequence(subjects[seed % len(subjects)], games, tmp_path)
    try:
        sequence.take(sequences.choose_steps(seed))
        sequence.export_and_judge(seed)
    except sequences.Refused:
        pass
    except Exception as error:
        error.add_note("\n".join([f"Seed {seed}:", *sequence.log]))
        raise


@pytest.mark.parametrize(
    ("edit", "kind"), [(habits.reshape, "shape"), (habits.delete_a_part, "shape"), (habits.change_an_image, "texture")]
)
def test_the_search_notices_an_edit_that_is_not_in_the_files(edit, kind, games, tmp_path):
    sequence = sequences.Sequence("quake", games, tmp_path)
    sequence.take([(edit, 0)])
    found = differences(sequence.in_game(["BOTH_DEATH1"]), in_viewport(["BOTH_DEATH1"], range(3)))
    assert {each for each, _ in found} == {kind}
