CREATE TABLE draws AS
SELECT i, below(9, u(i, 'hotel') ** 1.25) AS h, DATE '2023-01-01' + below(700, u(i, 'day') ** 0.9) AS arrived,
    1 + below(8, u(i, 'nights') ** 2.2) AS nights, arrived + nights + below(21, u(i, 'lag') ** 2) AS posted,
    below(4, u(i, 'room') ** 1.7) AS room,
    least(10, 1 + below(10, u(i, 'mood') ** (0.28 + 0.3 * u(h, 'quality')))) AS score,
    u(i, 'reply') < 0.4 + 0.3 * u(h, 'care') + 0.2 * (score < 6)::INT AS replied
FROM range(3100) t(i);

COPY (
    SELECT 'RV-' || (520000 + row_number() OVER (ORDER BY posted, i)) AS "Review Ref",
        ['The Alder House', 'Harbour Quay', 'Casa Limonero', 'Miradouro Palace', 'Canal Nine', 'The Weaver', 'Ribeira Lofts', 'Gran Olivo', 'Tulip Yard'][h + 1] AS "Property Name",
        'P' || (101 + h) AS "Property Code",
        ['Edinburgh', 'Dublin', 'Seville', 'Porto', 'Amsterdam', 'Edinburgh', 'Porto', 'Seville', 'Amsterdam'][h + 1] AS "Property City",
        ['Signature', 'Urban', 'Boutique'][h % 3 + 1] AS "Brand",
        pick(['Booking.com', 'Google', 'Tripadvisor', 'Expedia', 'Post-Stay Survey'], u(i, 'source') ** 1.5) AS "Review Source",
        posted AS "Date Posted", arrived AS "Check-In Date", arrived + nights AS "Check-Out Date", nights AS "Stay Length (Nights)",
        pick(['Couple', 'Business', 'Family', 'Solo', 'Group'], u(i, 'party') ** 1.4) AS "Traveller Type",
        CASE WHEN u(i, 'known') > 0.07 THEN pick(['United Kingdom', 'Germany', 'United States', 'France', 'Spain', 'Netherlands', 'Italy', 'Canada', 'Japan', 'Brazil'], u(i, 'country') ** 1.7) END AS "Reviewer Country",
        ['Standard', 'Superior', 'Deluxe', 'Suite'][room + 1] AS "Room Category",
        round(80 + 48 * room + 7 * h + 90 * u(i, 'rate'), 2) AS "Nightly Rate (EUR)",
        score AS "Overall Score (1-10)",
        least(5, greatest(1, round(score / 2 + 2 * u(i, 'clean') - 0.8)))::INT AS "Cleanliness (1-5)",
        least(5, greatest(1, round(score / 2 + 2 * u(i, 'staff') - 0.7)))::INT AS "Staff (1-5)",
        CASE WHEN u(i, 'ate') < 0.65 THEN least(5, greatest(1, round(score / 2 + 3 * u(i, 'food') - 1.8)))::INT END AS "Food & Beverage (1-5)",
        least(5, greatest(1, round(score / 2 + 2 * u(i, 'value') - 1.4)))::INT AS "Value for Money (1-5)",
        CASE WHEN score >= 8 THEN 'Positive' WHEN score >= 6 THEN 'Neutral' ELSE 'Negative' END AS "Sentiment",
        CASE WHEN u(i, 'issue') < 1.05 - score / 10 THEN pick(['Noise', 'Air Conditioning', 'Wi-Fi', 'Bathroom', 'Parking', 'Billing'], u(i, 'topic') ** 1.4) END AS "Issue Topic",
        CASE WHEN score + 4 * u(i, 'recommend') > 8.5 THEN 'Y' ELSE 'N' END AS "Would Recommend",
        CASE WHEN u(i, 'member') < 0.31 THEN 'Y' ELSE 'N' END AS "Loyalty Member",
        (u(i, 'verified') < 0.84)::INT AS "Verified Stay",
        CASE WHEN replied THEN posted + below(6 + h, u(i, 'delay') ** 1.8) END AS "Mgmt Response Date",
        below(25, u(i, 'votes') ** 5) AS "Helpful Votes", 8 + below(260, u(i, 'words') ** 2) AS "Comment Length (Words)",
        'IMP-' || strftime(posted, '%y%m') AS "Import Batch"
    FROM draws ORDER BY posted, i
) TO 'reviews.csv';
