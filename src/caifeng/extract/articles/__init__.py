"""An article page's headline, byline, body and files, each with its evidence."""

from caifeng.extract.articles.learning import learn_template
from caifeng.extract.articles.reading import read_article
from caifeng.extract.articles.template import NO_TEMPLATE, Template

__all__ = ["NO_TEMPLATE", "Template", "learn_template", "read_article"]
