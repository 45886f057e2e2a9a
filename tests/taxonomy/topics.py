"""Model-written texts: ten of each category to learn from, and five more to cluster."""

_TEXTS = {
    "Sports/Tennis": """
        She served three aces and won the first set in a tiebreak
        A lighter racket with tight strings gives the backhand more control
        Clay courts slow the ball and make every rally longer
        The top seed saved two match points at Wimbledon
        Practise the forehand with topspin from the baseline
        In doubles one player serves while the partner waits at the net
        A double fault on break point cost him the second set
        The umpire overruled the call and the serve was replayed
        Grass courts reward a fast serve and a crisp volley
        Her sliced backhand won the longest rally of the Grand Slam final
        He broke serve twice and took the set with a forehand winner
        New strings made her racket better for topspin on clay
        The doubles final at Wimbledon ended in a tiebreak
        A backhand volley at the net saved the break point
        Long baseline rallies tired the top seed on the hard court""",
    "Sports/Football": """
        The striker scored twice and the club won the league
        A late penalty was saved by the goalkeeper in the cup final
        The referee showed the defender a red card for the foul
        The midfielder curled a free kick into the goal
        The club paid a record transfer fee for a young striker
        Their header from a corner kick was ruled offside
        The manager changed his defence at half time of the derby
        Fans filled the stadium as the team escaped relegation from the league
        The goalkeeper kept a clean sheet and the team drew away
        The winger crossed and the captain scored the equalising goal
        A penalty from the striker gave the club the cup
        The defender scored with a header after a corner
        The referee disallowed the goal for offside in the derby
        The league leaders signed a goalkeeper and a midfielder
        The manager blamed a red card for the team's relegation""",
    "Food/Baking": """
        Knead the dough until smooth and let the yeast rise for an hour
        Cream the butter and sugar, then fold in the flour and eggs
        A sourdough loaf gets its crust from a hot oven and steam
        Chill the pastry before rolling it out for the tart
        Whisk the eggs with sugar for a light sponge cake
        Rye flour makes a dense bread with a dark crust
        Bake the cookies on a lined tray in a moderate oven
        Fold cold butter into the dough for flaky croissants
        Let the cake cool in its tin before spreading the icing
        Feed the sourdough starter with flour and water before making bread
        Shape the dough into a loaf and put it in the oven
        This chocolate cake needs flour, eggs and soft butter
        Too little yeast keeps the bread from rising
        Brush the pastry with egg and sprinkle it with sugar
        A wet sourdough gives an open crumb and a crisp crust""",
    "Food/Wine": """
        This Riesling from a steep vineyard has bright acidity
        Oak barrels soften the tannins of a young Cabernet
        The grapes were picked late in a warm vintage
        Decant an old Bordeaux an hour before pouring a glass
        The winery ferments its Chardonnay in steel tanks
        A sommelier suggests a dry red bottle from Burgundy
        Old vines on chalk give the grapes for Champagne
        The tasting showed cherry aromas and firm tannins in the Merlot
        Store each bottle on its side in a cool cellar to keep the cork moist
        Pinot Noir from this vineyard ages well in oak
        The vintage gave ripe grapes in every Burgundy vineyard
        A glass of Chardonnay with aromas of oak and citrus
        The sommelier pulled the cork from a bottle of Bordeaux
        Merlot has softer tannins and less acidity than Cabernet
        The winery holds a tasting of Riesling in its cellar""",
    "Science/Astronomy": """
        The telescope found a planet in orbit around a nearby star
        A black hole lies at the centre of our galaxy
        The comet grows a tail as its orbit nears the sun
        New stars form in the gas of the Orion nebula
        The moon covers the sun during a total solar eclipse
        The observatory measured light from a distant supernova
        Jupiter is the largest planet and has dozens of moons
        The Andromeda galaxy is two million light years away
        An asteroid belt orbits the sun between Mars and Jupiter
        A small telescope shows the rings of Saturn in the night sky
        A supernova outshone every star in its galaxy
        The observatory pointed its telescope at a faint nebula
        The planet Mars has two small moons in low orbits
        A comet crossed the night sky during the eclipse
        Light from distant stars bends around a black hole""",
}
_LINES = {path: [line.strip() for line in texts.strip().splitlines()] for path, texts in _TEXTS.items()}

EXAMPLES = [{"category": path, "text": text} for path, texts in _LINES.items() for text in texts[:10]]
UNSEEN = {path.rpartition("/")[2]: texts[10:] for path, texts in _LINES.items()}
MORTGAGES = [
    "A fixed mortgage rate protects the borrower from higher interest",
    "The bank asks for proof of income before it approves a mortgage",
    "Refinancing a mortgage can lower the monthly payment",
    "Lenders want a deposit and a good credit score for a mortgage",
]


def grouped(*groups):
    """Documents for `group_by="group"`, whose values are the groups' places."""
    return [{"text": text, "group": str(at)} for at, texts in enumerate(groups) for text in texts]
