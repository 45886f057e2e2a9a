"""Model-written documents on two plainly separate topics."""

DRINKS = ["grinder", "crema", "portafilter", "roast", "tamper", "milk"]
BOATS = ["paddle", "rudder", "cockpit", "hatch", "keel", "harbour"]
DOCUMENTS = [
    *(
        {
            "title": f"Espresso machine {word}",
            "text": f"Brewing coffee on an espresso machine: the {word}.",
            "shelf": "kitchen",
        }
        for word in DRINKS
    ),
    *(
        {"title": f"Sea kayak {word}", "text": f"Crossing open water in a sea kayak: the {word}.", "shelf": "boats"}
        for word in BOATS
    ),
]
MARKUP = '<img src=x onerror="console.error(1)"></script><b>bold</b>'
