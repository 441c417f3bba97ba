CREATE TABLE destinations AS
FROM (VALUES (1, 'Mallorca', 'Spain', 'Europe', 'Short'), (2, 'Tenerife', 'Spain', 'Europe', 'Short'), (3, 'Crete', 'Greece', 'Europe', 'Short'),
    (4, 'Algarve', 'Portugal', 'Europe', 'Short'), (5, 'Orlando', 'USA', 'Americas', 'Long'), (6, 'Sicily', 'Italy', 'Europe', 'Short'),
    (7, 'Cancun', 'Mexico', 'Americas', 'Long'), (8, 'Phuket', 'Thailand', 'Asia', 'Long'), (9, 'Marrakech', 'Morocco', 'Africa', 'Short'),
    (10, 'Rhodes', 'Greece', 'Europe', 'Short'), (11, 'New York', 'USA', 'Americas', 'Long'), (12, 'Bali', 'Indonesia', 'Asia', 'Long'),
    (13, 'Cape Town', 'South Africa', 'Africa', 'Long'), (14, 'Tokyo', 'Japan', 'Asia', 'Long')) t(Destination_ID, Destination, Country, Continent, Haul);

CREATE TABLE consultants AS
SELECT 31 + i AS Consultant_ID,
    ['Abbie Thorne', 'Rhys Morgan', 'Saira Malik', 'Tom Ashby', 'Niamh Doyle', 'Jude Akande', 'Polly Grieve', 'Marco Bellini', 'Esme Rowe', 'Gareth Pike', 'Lucy Tran', 'Owen Slade'][i + 1] AS Consultant_Name,
    ['Bristol', 'Cardiff', 'Bath', 'Exeter'][i % 4 + 1] AS Branch, CASE WHEN i < 5 THEN 'Senior' ELSE 'Junior' END AS Grade
FROM range(12) t(i);

CREATE TABLE draws AS
SELECT i, DATE '2023-01-01' + below(731, u(i, 'day')) AS booked, 1 + below(14, u(i, 'where') ** 1.4) AS Destination_ID,
    pick([2, 2, 2, 1, 4, 3, 4, 5, 6], u(i, 'party')) AS party, pick([7, 7, 14, 10, 4, 5, 3, 21], u(i, 'nights') ** 1.3) AS stay,
    below(6, u(i, 'operator') ** 1.3) AS supplier, u(i, 'cancel') < 0.11 AS cancelled
FROM range(2200) t(i);

COPY (FROM destinations) TO 'destinations.csv';
COPY (FROM consultants) TO 'consultants.csv';
COPY (
    SELECT 'TB' || (240000 + row_number() OVER (ORDER BY booked, i)) AS Booking_Ref, booked AS Booking_Date,
        booked + 5 + below(290, u(i, 'lead') ** 1.4) AS Departure_Date,
        'CL' || (5000 + below(1300, u(i, 'client') ** 1.3)) AS Client_ID, 31 + below(12, u(i, 'consultant') ** 1.2) AS Consultant_ID, Destination_ID,
        ['Sunward', 'Bluebird Holidays', 'Meridian', 'Far Shores', 'Kestrel', 'Olive Grove'][supplier + 1] AS Tour_Operator,
        pick(['Package', 'Tailor-Made', 'Escorted Tour', 'Cruise'], u(i, 'type') ** 2) AS Holiday_Type,
        pick(['All Inclusive', 'Half Board', 'Bed and Breakfast', 'Self Catering'], u(i, 'board') ** 1.3) AS Board_Basis,
        pick(['In Store', 'Phone', 'Online'], u(i, 'channel') ** 1.4) AS Sales_Channel,
        party AS Passengers, stay AS Nights,
        round(party * (CASE Haul WHEN 'Long' THEN 720 ELSE 210 END + stay * (45 + 75 * u(i, 'price'))), 2) AS Booking_Value,
        round(Booking_Value * (0.08 + 0.009 * supplier + 0.03 * u(i, 'commission')), 2) AS Commission,
        CASE WHEN u(i, 'insured') < 0.38 THEN 'Yes' ELSE 'No' END AS Insurance_Sold,
        CASE WHEN cancelled THEN 'Cancelled' ELSE 'Confirmed' END AS Status,
        CASE WHEN cancelled THEN pick(['Change of Plans', 'Illness', 'Cost', 'Flight Changes', 'Visa Refused'], u(i, 'why') ** 1.5) END AS Cancellation_Reason
    FROM draws JOIN destinations USING (Destination_ID) ORDER BY booked, i
) TO 'bookings.csv';
