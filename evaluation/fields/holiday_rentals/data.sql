CREATE TABLE draws AS
SELECT i,
    below(24, u(i, 'home') ** 1.3) AS home,
    DATE '2023-01-01' + below(731, u(i, 'arrive')) AS arrive,
    2 + below(12, u(i, 'stay') ** 1.8) AS stay,
    round((75 + 210 * u(home, 'rate')) * (0.85 + 0.3 * u(i, 'rate')) * CASE WHEN month(arrive) IN (7, 8) THEN 1.4 ELSE 1 END * stay, 2) AS rent,
    below(5, u(i, 'channel') ** 1.5) AS channel,
    below(1100, u(i, 'guest')) AS guest,
    u(i, 'cancel') < 0.08 + 0.025 * channel AS cancelled
FROM range(1400) t(i);

COPY (
    SELECT 'HR-' || (40000 + i) AS "Confirmation Code",
        ['Gull Cottage', 'Tarn House', 'The Old Forge', 'Puffin Loft', 'Wherry Lodge', 'Harbour View', 'Bracken Barn', 'Honey Pot', 'Castle Nook', 'Reed End', 'Sandpiper', 'Fellside',
            'Mill Race', 'Cuddy Croft', 'Samphire', 'Driftwood', 'Herdwick Fold', 'Orchard Rise', 'Kittiwake', 'Bittern Rest', 'Tin Miners', 'Slate Rigg', 'Wool Store', 'Dune Edge'][home + 1] AS "Listing Nickname",
        ['Cottage', 'Lodge', 'Apartment', 'Farmhouse'][home % 4 + 1] AS "Property Type",
        ['Cornwall', 'Lake District', 'Cotswolds', 'Northumberland', 'Norfolk'][home % 5 + 1] AS "Region",
        1 + below(5, u(home, 'beds')) AS "Bedrooms",
        ['A. Trevelyan', 'B. Okafor', 'C. Marsden', 'D. Sandhu', 'E. Pryce', 'F. Lowther', 'G. Novak'][home % 7 + 1] AS "Owner",
        ['Airbnb', 'Booking.com', 'Direct', 'Vrbo', 'Expedia'][channel + 1] AS "Source",
        'G' || (5000 + guest) AS "Guest ID",
        pick(['United Kingdom', 'Germany', 'Netherlands', 'United States', 'France', 'Ireland'], u(guest, 'country') ** 2.2) AS "Guest Country",
        arrive - (1 + below(200, u(i, 'lead') ** 1.7)) AS "Booked On",
        arrive AS "Check-in",
        arrive + stay AS "Check-out",
        stay AS "# of Nights",
        1 + below(2 * "Bedrooms", u(i, 'party') ** 0.7) AS "# of Guests",
        CASE WHEN u(i, 'pets') < 0.15 + 0.04 * (home % 5) THEN 'Yes' ELSE 'No' END AS "Pets",
        CASE WHEN cancelled THEN 'Cancelled' ELSE 'Completed' END AS "Status",
        CASE WHEN cancelled THEN 0 ELSE rent END AS "Rental Income (GBP)",
        CASE WHEN NOT cancelled THEN 35 + 15 * "Bedrooms" END AS "Cleaning Fee (GBP)",
        CASE WHEN cancelled THEN 0 ELSE round(rent * [0.155, 0.17, 0, 0.08, 0.18][channel + 1], 2) END AS "Channel Fee (GBP)",
        CASE WHEN NOT cancelled AND u(i, 'reviewed') < 0.65 THEN 1 + below(5, u(i, 'stars') ** (0.15 + 0.5 * u(home, 'quality'))) END AS "Review Rating"
    FROM draws ORDER BY arrive, i
) TO 'reservations.csv';
