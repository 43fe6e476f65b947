package com.example.airline;

import com.example.card.Directory;
import com.example.hotel.HotelService;
import com.example.purse.PurseService;

/** When the airline calls the other applets. */
final class Partners {
    private static final short MERCHANT_AIRLINE = 0x00A1;

    private final PurseService purse;
    private final HotelService hotel;
    private short hotelPoints;

    Partners(Directory directory) {
        purse = (PurseService) directory.serviceOf(Directory.PURSE);
        hotel = (HotelService) directory.serviceOf(Directory.HOTEL);
    }

    /** The hotel's points count towards the tier. */
    short currentTier(Miles miles) {
        hotelPoints = hotel.getPoints();
        return miles.tier(hotelPoints);
    }

    /** Runs when the purse's log is full, so it makes do with the points last seen at the desk. */
    short rebate(Miles miles) {
        short tier = miles.tier(hotelPoints);
        return Miles.rebate(purse.claimSpending(MERCHANT_AIRLINE), tier);
    }
}
