CREATE TABLE members AS
SELECT 7100000 + i AS Member_No,
    ['Aiko', 'Bruno', 'Carmen', 'Declan', 'Elif', 'Farah', 'Gustav', 'Hattie', 'Idris', 'Joana', 'Kamal', 'Lotte', 'Mateo', 'Nadia', 'Oscar', 'Petra', 'Quinn', 'Rosa', 'Stefan', 'Thandi'][i % 20 + 1] || ' '
        || ['Abbott', 'Berg', 'Costa', 'Dalton', 'Engel', 'Fujii', 'Grady', 'Haas', 'Iqbal', 'Jansen', 'Kovac', 'Lund', 'Moreau', 'Nwosu', 'Ortiz', 'Park', 'Quist', 'Russo', 'Sato', 'Tovey', 'Ulrich', 'Vance', 'Wolfe'][i % 23 + 1] AS Member_Name,
    pick(['Platinum', 'Gold', 'Silver', 'Blue'], (0.65 * i / 450 + 0.35 * u(i, 'tier')) ** 0.75) AS Tier,
    pick(['DEN', 'SEA', 'ORD', 'BOS', 'ATL', 'SFO'], u(i, 'home') ** 1.4) AS Home_Airport,
    DATE '2015-01-01' + below(2922, u(i, 'join') ** 0.8) AS Join_Date,
    CASE WHEN u(i, 'told') > 0.05 THEN 21 + below(55, u(i, 'age')) END AS Age,
    pick(['Female', 'Male'], u(i, 'gender')) AS Gender,
    CASE WHEN u(i, 'card') < 0.55 - i / 1400 THEN 'Yes' ELSE 'No' END AS Has_Credit_Card
FROM range(450) t(i);

CREATE TABLE draws AS
SELECT i, DATE '2023-01-01' + below(731, u(i, 'day') ** 0.92) AS booked,
    below(450, u(i, 'member') ** 1.5) AS member, below(12, u(i, 'route') ** 1.4) AS route,
    below(4, u(i, 'cabin') ** 2.8) AS class, u(i, 'award') < 0.14 + 0.03 * class AS award,
    [890, 1020, 1750, 950, 2140, 1330, 4670, 3270, 4790, 4390, 1690, 2400][route + 1] AS distance
FROM range(2900) t(i);

COPY (
    SELECT 'F' || (200000 + row_number() OVER (ORDER BY booked, i)) AS Flight_Record_ID,
        7100000 + member AS Member_No,
        'R' || (10 + route) AS Route_ID,
        greatest(booked - below(90 - 18 * class, u(i, 'lead') ** 1.5), DATE '2022-12-31') AS Booking_Date,
        booked AS Flight_Date,
        ['Economy', 'Premium Economy', 'Business', 'First'][class + 1] AS Cabin,
        pick(['Website', 'Mobile App', 'Travel Agent', 'Call Center'], u(i, 'channel') ** 1.6) AS Booking_Channel,
        CASE WHEN award THEN 'Award' ELSE 'Paid' END AS Ticket_Type,
        CASE WHEN award THEN 0 ELSE round((60 + distance * 0.11) * [1, 1.6, 3.1, 4.6][class + 1] * (0.7 + 0.6 * u(i, 'fare')), 2) END AS Fare_USD,
        CASE WHEN award THEN 0 ELSE round(Fare_USD * (5 + below(4, u(i, 'earn'))))::INT END AS Points_Earned,
        CASE WHEN award THEN 500 * round(distance * (class + 1.5) * (0.8 + 0.4 * u(i, 'burn')) / 90)::INT ELSE 0 END AS Points_Redeemed,
        below(4, u(i, 'bags') ** 1.8) AS Checked_Bags,
        (class < 3 AND u(i, 'upgrade') < 0.24 - member / 2300)::INT AS Upgraded,
        (u(i, 'lounge') < 0.4 + 0.15 * class - member / 1300)::INT AS Lounge_Visit
    FROM draws ORDER BY booked, i
) TO 'member_flights.csv';

COPY (
    SELECT 'R' || (10 + i) AS Route_ID,
        ['DEN-ORD', 'SEA-DEN', 'BOS-DEN', 'ATL-BOS', 'SFO-ATL', 'ATL-MEX', 'DEN-LHR', 'BOS-LHR', 'SEA-NRT', 'ATL-CDG', 'DEN-CUN', 'SFO-HNL'][i + 1] AS Route_Name,
        ['Chicago', 'Denver', 'Denver', 'Boston', 'Atlanta', 'Mexico City', 'London', 'London', 'Tokyo', 'Paris', 'Cancun', 'Honolulu'][i + 1] AS Destination_City,
        CASE WHEN i < 5 OR i = 11 THEN 'Domestic' WHEN i IN (5, 10) THEN 'Latin America' WHEN i = 8 THEN 'Asia' ELSE 'Europe' END AS Market,
        [890, 1020, 1750, 950, 2140, 1330, 4670, 3270, 4790, 4390, 1690, 2400][i + 1] AS Distance_Miles
    FROM range(12) t(i)
) TO 'routes.csv';
COPY (FROM members ORDER BY 1) TO 'members.csv';
