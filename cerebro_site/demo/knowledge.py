"""What the invented company knows, and nobody disputes: domain, type, title and content."""

PROCEDURE, PRODUCT, CUSTOMER, RESOLUTION, TIP = (
    "Procedure",
    "Product Knowledge",
    "Customer Context",
    "Resolution",
    "Tip",
)

KNOWLEDGE = [
    ("support", PROCEDURE, "Damaged pallets", "1. Ask for photos.\n2. Open a claim.\n3. Book a replacement."),
    (
        "engineering",
        PRODUCT,
        "Tracking feed",
        "Vans report their position to the tracking feed every minute.",
    ),
    ("finance", PROCEDURE, "Month-end close", "The books close on the third working day of each month."),
    ("customs", PROCEDURE, "Shipping to Norway", "Goods for Norway need a commercial invoice in triplicate."),
    ("support", CUSTOMER, "Brackenfold Mills", "Brackenfold Mills takes deliveries only at its rear gate."),
    (
        "engineering",
        RESOLUTION,
        "Blank labels",
        "Labels printed blank because a driver update reset the darkness.",
    ),
    ("support", TIP, "Tracing a parcel", "The last six digits of a waybill are enough to find a parcel."),
    (
        "finance",
        PRODUCT,
        "Fuel surcharge",
        "The fuel surcharge follows the diesel index of the month before.",
    ),
    (
        "engineering",
        PROCEDURE,
        "Rolling back",
        "To roll back, redeploy the previous tag and tell the on-call team.",
    ),
    (
        "support",
        PRODUCT,
        "Chilled freight",
        "Chilled freight travels between 2 and 8 degrees, with a logger.",
    ),
    (
        "customs",
        TIP,
        "Tariff codes",
        "Look a tariff code up by what the goods are made of, not by their brand.",
    ),
    (
        "support",
        CUSTOMER,
        "Ostrel Ceramics",
        "Ostrel Ceramics wants a phone call before any change of route.",
    ),
    (
        "engineering",
        PRODUCT,
        "Route planner",
        "The route planner avoids low bridges for vehicles over 3.5 metres.",
    ),
    (
        "finance",
        PROCEDURE,
        "New suppliers",
        "Confirm a new supplier's bank details by phone before paying them.",
    ),
    (
        "support",
        RESOLUTION,
        "Missing signatures",
        "Proofs of delivery went missing when scanners lost signal.",
    ),
    (
        "engineering",
        TIP,
        "Test waybills",
        "Waybills that start with ZZ are for testing and never reach a depot.",
    ),
    ("customs", PRODUCT, "Wooden packaging", "Wooden crates for export must carry a heat-treatment stamp."),
    (
        "support",
        PROCEDURE,
        "Changing an address",
        "An address can be changed until the parcel is on the van.",
    ),
    ("finance", CUSTOMER, "Vellamy Orchards", "Vellamy Orchards pays by direct debit after each harvest."),
    (
        "engineering",
        PROCEDURE,
        "Scanner firmware",
        "New scanner firmware goes to one depot for a week first.",
    ),
    (
        "support",
        PRODUCT,
        "Dangerous goods",
        "We carry lithium batteries only when they are inside equipment.",
    ),
    (
        "engineering",
        RESOLUTION,
        "Slow quotes",
        "Quotes were slow because postcodes were looked up one by one.",
    ),
    ("customs", PROCEDURE, "Held at the border", "When a load is held, send the broker its movement number."),
    ("support", TIP, "Angry callers", "Give a time at which you will call back, and keep it."),
]
