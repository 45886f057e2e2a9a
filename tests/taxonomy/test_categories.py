"""What a label says of the category field, and categories that lie below others."""

from pathlib import Path

import pytest

from tests.taxonomy.topics import EXAMPLES, UNSEEN

FOOD = UNSEEN["Wine"] + UNSEEN["Baking"]


def recategorised(change):
    return [{**one, "category": change(one["category"], at)} for at, one in enumerate(EXAMPLES)]


def test_a_label_has_the_stored_values_of_its_concept_and_of_those_below(name, built):
    documents = recategorised(lambda category, at: f"{category}/ Red" if at % 2 else category.replace("/", " > "))
    taxonomy = built(documents, max_depth=2)
    [wine], [food] = name(UNSEEN["Wine"], taxonomy=taxonomy), name(FOOD, taxonomy=taxonomy)
    assert wine.origin["category"] == {"field": "category", "any": ["Food > Wine", "Food/Wine/ Red"]}
    assert food.origin["category"]["any"] == ["Food > Baking", "Food/Baking/ Red", "Food > Wine", "Food/Wine/ Red"]


def test_a_list_that_is_a_path_needs_all_its_steps(name, built):
    taxonomy = built(recategorised(lambda category, at: category.split("/")), list_is_path=True)
    assert name(UNSEEN["Wine"], taxonomy=taxonomy)[0].origin["category"] == {
        "field": "category",
        "all": ["Food", "Wine"],
    }


def test_there_is_no_filter_without_a_field_or_for_a_value_that_engines_do_not_index(name, built):
    too_long = built(recategorised(lambda category, at: category + " " * 250))
    for taxonomy in (built(["Food/Wine", "Sports/Tennis"]), Path(__file__).with_name("version-1.taxonomy"), too_long):
        [label] = name(UNSEEN["Wine"], taxonomy=taxonomy)
        assert (label.text, "category" in label.origin) == ("Wine", False)


@pytest.fixture(scope="module")
def wine_below_food(built):
    """The documents on baking lie in Food itself."""
    return built(recategorised(lambda category, at: category.removesuffix("/Baking")))


@pytest.mark.parametrize(("baking", "wine", "shown"), [(5, 3, "Food"), (3, 5, "Wine")])
def test_of_a_category_and_its_child_only_the_stronger_names_a_sibling(name, wine_below_food, baking, wine, shown):
    labels = name(UNSEEN["Baking"][:baking], UNSEEN["Wine"][:wine], taxonomy=wine_below_food)
    assert [label.text for label in labels if label.origin["source"] == "taxonomy"] == [shown]


def test_the_algorithm_puts_a_child_inside_its_larger_parent(topics, wine_below_food):
    texts = UNSEEN["Baking"] + UNSEEN["Wine"][:3] + UNSEEN["Tennis"]
    result = topics.cluster(texts, algorithm="taxonomy", labeler="external", taxonomy=wine_below_food, depth=2)
    tree = [(one.label, one.size, [child.label for child in one.clusters]) for one in result.clusters]
    assert tree == [("Food", 8, ["Wine"]), ("Tennis", 5, [])]
