"""Lists and articles that a site gives as JSON, read by their shape."""

from caifeng.extract.json_lists.details import detail_page
from caifeng.extract.json_lists.embedded import embedded_article, embedded_listing
from caifeng.extract.json_lists.learning import SeenCall, learn_detail, learn_recipe
from caifeng.extract.json_lists.reading import read_json_step
from caifeng.extract.json_lists.recipe import Recipe, first_step
from caifeng.extract.json_lists.rows import is_stand_in
from caifeng.extract.json_lists.scripted import scripted_details, scripted_recipes

__all__ = [
    "Recipe",
    "SeenCall",
    "detail_page",
    "embedded_article",
    "embedded_listing",
    "first_step",
    "is_stand_in",
    "learn_detail",
    "learn_recipe",
    "read_json_step",
    "scripted_details",
    "scripted_recipes",
]
