CREATE TABLE draws AS
SELECT i,
    TIMESTAMP '2023-01-01 10:00:00' + to_days(below(731, u(i, 'day') ** 0.9)) + to_minutes(below(210, u(i, 'a')) + below(210, u(i, 'b'))) AS entered,
    below(6, u(i, 'ticket') ** 1.5) AS ticket,
    CASE ticket WHEN 4 THEN 3 + below(3, u(i, 'party')) WHEN 5 THEN 12 + below(22, u(i, 'party')) ELSE 1 + below(4, u(i, 'party') ** 1.7) END AS party,
    pick(['Website', 'Front Desk', 'Kiosk', 'Tour Operator'], u(i, 'channel') ** 1.5) AS channel,
    below(5, u(i, 'show') ** 1.4) AS exhibition
FROM range(2800) t(i);

COPY (
    SELECT 'ADM' || (100000 + row_number() OVER (ORDER BY entered, i)) AS ADMISSION_ID,
        entered::DATE - CASE WHEN channel = 'Website' THEN below(30, u(i, 'ahead') ** 2) WHEN channel = 'Tour Operator' THEN 5 + below(60, u(i, 'ahead')) ELSE 0 END AS BOOKING_DATE,
        entered AS ENTRY_TIME,
        pick(['Main Building', 'Maritime Hall', 'Sculpture Pavilion'], u(i, 'site') ** 1.6) AS SITE,
        ['Permanent Collection', 'Pharaohs of the Nile', 'Deep Ocean', 'Modern Masters', 'Age of Steam'][exhibition + 1] AS EXHIBITION,
        ['Adult', 'Member', 'Senior', 'Student', 'Family', 'School Group'][ticket + 1] AS TICKET_TYPE,
        channel AS SALES_CHANNEL,
        CASE WHEN u(i, 'asked') < 0.93 THEN pick(['United Kingdom', 'United Kingdom', 'United States', 'France', 'Germany', 'Spain', 'Japan', 'Italy', 'Canada', 'Australia'], u(i, 'country') ** 1.9) END AS HOME_COUNTRY,
        party AS VISITOR_COUNT,
        party * ([18, 0, 13, 10, 11.5, 5][ticket + 1] + CASE WHEN exhibition > 0 AND ticket <> 1 THEN 4 ELSE 0 END) AS TICKET_REVENUE,
        CASE WHEN u(i, 'gives') < 0.22 THEN 1 + below(30, u(i, 'gift') ** 2) ELSE 0 END AS DONATION_AMT,
        CASE WHEN u(i, 'shops') < 0.35 THEN round(3 + 60 * u(i, 'shop') ** 2, 2) ELSE 0 END AS SHOP_SPEND,
        CASE WHEN u(i, 'eats') < 0.42 THEN round(3 + 32 * u(i, 'cafe'), 2) ELSE 0 END AS CAFE_SPEND,
        (u(i, 'audio') < 0.18 + 0.04 * exhibition)::INT AS AUDIO_GUIDE,
        (ticket <> 1 AND u(i, 'first') < 0.6)::INT AS FIRST_VISIT,
        CASE WHEN u(i, 'promo') < 0.15 THEN pick(['RAILPASS', 'LOCAL10', 'NEWSLETTER', 'CITYCARD'], u(i, 'code') ** 1.3) END AS PROMO_CODE,
        35 + below(150 + 12 * exhibition, u(i, 'stay')) AS VISIT_MINUTES,
        CASE WHEN u(i, 'survey') < 0.4 THEN 1 + below(10, u(i, 'score') ** 0.4) END AS SATISFACTION_SCORE
    FROM draws ORDER BY entered, i
) TO 'admissions.csv';
